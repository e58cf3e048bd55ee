# The one-session study of Demediuk, Tamassia, Li and Raffe (2019), "Challenging AI: Evaluating the Effect of
# MCTS-Driven Dynamic Difficulty Adjustment on Player Enjoyment".
#
#   Each participant meets four opponents, blind.   sparlab run FOLDER --new
#                                                   sparlab report FOLDER
#
# Edit this file in any text editor and save it as UTF-8. Indent with spaces. Text after "#" is a comment.
# "sparlab check FOLDER" finds mistakes, and "sparlab simulate" tries the study on simulated participants.
# "sparlab rehearse FOLDER" lets you click through it. Once people have taken part, a change needs "sparlab amend".
# The manual's page on the protocol lists every setting, and the bundled ishihara2018 shows more of them.

title: Dynamic difficulty adjustment and player enjoyment  # on the report; participants never see it

# The orders and the opponents' chance come from this number. Choose your own before you start.
seed: 2019

# If you change these numbers, or how many games there are, change the participants' texts below to match.
game:
  rounds: 3           # in a game; all are played
  round_seconds: 90   # a knock-out ends a round sooner
  max_hp: 500
  # character: ZEN    # a FightingICE character folder, beside this file; without it, both sides play Kai

display:
  fullscreen: false
  sound: true

# The values here are the defaults, from section 5 of the paper. All four opponents have the parameters shown for UCT,
# each under its own name. To compare values first: sparlab match expert CSAS:rank_seconds=3,9,27 --study FOLDER
opponents:
  UCT:                       # simply tries to win
    playouts: 200            # for each frame of search, so that every PC gives the same opponent
    search_frames: 6         # its move comes this much later
    max_depth: 8
    playout_frames: 60
    near_pixels: 150         # when the fighters are closer than this, the next three take over
    near_search_frames: 2
    near_max_depth: 2
    near_playout_frames: 40
  CSAS:                      # plays the action of a rank, which starts in the middle
    rank_seconds: 9          # it moves one rank this often: up if the participant leads, down if they trail
  ROSAS:                     # plays the action that is expected to leave the HP most nearly equal (equation 4)
  ATROSAS:                   # searches for whatever closes the gap in HP (equation 5)

conditions: [CSAS, ROSAS, ATROSAS, UCT]

# After "text: >", lines are joined into paragraphs; leave an empty line between paragraphs.
# To keep the study blind, name no opponent in a text.
sessions:
  - name: Session 1
    steps:
      - step: consent
        title: Taking part in this study
        # version: "1.0"     # stored with each consent; without it, a digest of the wording is
        # Replace this with the wording that your ethics board has approved.
        text: >
          This study is about how people experience computer opponents in a fighting game.
          It takes about 30 minutes. You will practise, play four games and answer a few questions.

          We record your age, your gender, your answers, and the game keys that you press while you play.
          They are stored under a code, not under your name. The game shows cartoon fighting
          and brief flashes.

          Taking part is voluntary. You may pause or stop at any time without giving a reason.
          If anything is unclear, please ask the researcher before you decide.

      - step: questionnaire
        questionnaire: background

      - step: instructions
        title: How to play
        show_controls: true
        text: >
          A game has three rounds of 90 seconds. Hit your opponent to lower their health bar.
          Whoever has more health when the round ends wins it.

          You will first practise against an opponent that stands still. Then you will play one game
          against each of four computer opponents, with three questions after each. You can pause at any time.

      - step: practice       # the paper mentions none; without it, the first game is spent learning the keys
        against: idle
        seconds: 120

      - step: games
        against: allocated   # the conditions, in the participant's order
        questionnaire: opponent

      - step: instructions   # the debriefing
        title: What this study was about
        text: >
          One of the four opponents simply tried to win. The other three adjusted their play, each in its
          own way, to keep the fight even. We did not tell you beforehand, because knowing it could have
          changed how you played and answered. Your wins and losses therefore say little about your skill.

          We will compare how often each opponent won, and how difficult, enjoyable and realistic people
          found it. Please do not discuss this with anyone who has yet to take part.

          Thank you for your time. The researcher will gladly answer your questions.

# Keep the quotes around texts: without them, a comma ends the text.
questionnaires:
  background:                # the paper gives these topics and the ends of the scales; the wording is sparlab's
    title: About you
    items:
      - {id: age, type: number, text: "How old are you, in years?", min: 18, max: 99}
      - id: gender
        type: choice
        text: "What is your gender?"
        options: [Male, Female, Another gender]
        required: false
      - id: familiarity
        text: "How familiar are you with 2D fighting games?"
        scale: {points: 5, low: Least familiar, high: Most familiar}
      - id: skill
        text: "How skilled are you at 2D fighting games?"
        scale: {points: 5, low: Low skill, high: High skill}

  opponent:                  # section 6 of the paper
    title: About the game that you have just played
    source: Demediuk et al., 2019   # cited in the report's Method; participants never see it
    items:
      - id: difficulty
        text: "On a scale of 1-5 how difficult was this opponent?"
        scale: {points: 5, low: Least difficult, high: Most difficult}
      - id: enjoyment
        text: "On a scale of 1-5 how enjoyable was this opponent?"
        scale: {points: 5, low: Least enjoyable, high: Most enjoyable}
      - id: realism
        text: "On a scale of 1-5 how realistic did you find the performance of this agent?"
        scale: {points: 5, low: Least realistic, high: Most realistic}
    factors:
      difficulty:
        label: Difficulty
        items: [difficulty]
        ideal: 3             # the paper reads 3 as best, so the distance from 3 is reported too
      enjoyment: {label: Enjoyment, items: [enjoyment]}
      realism: {label: Realism, items: [realism]}

# No skill is measured first, so each participant gets one of the least used orders on arrival.
allocation:
  orders: williams           # four orders: each opponent comes once in each position, and once after each other one

analysis:
  # The declared tests, which Holm's correction runs over. The paper has none.
  # "ahdtg" is the average HP difference throughout the game: how even the fight was.
  measures: [difficulty, enjoyment, realism, ahdtg]
  family: everyone
  plots: violins             # as in Figures 5 to 7; or "points", which joins each participant's scores
  bands:
    age: [30, 40, 50]        # as in Table 1
  # To split the sample by how people rate their own skill:
  # skill_groups: [Low, High]
  # group_on: [skill]

# How simulated participants answer. It has no effect on people. Items not covered here get noise.
pilot:
  factors:                   # what each factor or item follows: enjoyment, difficulty, believability or skill
    difficulty: difficulty
    enjoyment: enjoyment
    realism: believability
    familiarity: skill
    skill: skill
  numbers:
    age: {mean: 29, sd: 7}
