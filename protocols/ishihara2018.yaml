# The two-day study of Ishihara, Ito, Ishii, Harada and Thawonmas (2018), "Monte-Carlo Tree Search for
# Implementation of Dynamic Difficulty Adjustment Fighting Game AIs Having Believable Behaviors".
#
#   Day 1 measures each participant's skill.       sparlab run FOLDER --new
#   Each is then given an order of opponents.      sparlab allocate FOLDER
#   Day 2 compares the three opponents, blind.     sparlab run FOLDER ID
#                                                  sparlab report FOLDER
#
# Edit this file in any text editor and save it as UTF-8. Indent with spaces. Text after "#" is a comment.
# "sparlab check FOLDER" finds mistakes, and "sparlab simulate" tries the study on simulated participants.
# "sparlab rehearse FOLDER" lets you click through it. Once people have taken part, a change needs "sparlab amend".

title: Believable dynamic difficulty adjustment in a fighting game  # on the report; participants never see it

# The allocation and the opponents' chance come from this number. Choose your own before you start.
seed: 2018

# If you change these numbers, or how many games there are, change the participants' texts below to match.
game:
  rounds: 3           # in a game; all are played
  round_seconds: 60   # a knock-out ends a round sooner
  max_hp: 400
  # character: ZEN    # a FightingICE character folder, beside this file; without it, both sides play Kai

display:
  fullscreen: false
  sound: true
  # font: NotoSansJP-Regular.ttf   # a font file beside this file, or the name of an installed font

# Keys are named by their place on a US keyboard, and buttons by their place on an Xbox gamepad.
# Each takes one name, or a list such as [Up, W].
controls:
  keyboard: {up: Up, down: Down, left: Left, right: Right, light: Z, heavy: X, ultimate: C}
  gamepad: {light: A, heavy: B, ultimate: X}
  allow_gamepad: true   # false keeps everyone on the keyboard

# The opponents' parameters. The values here are the defaults, so any line can be left out.
# "idle" (presses nothing) and "random" (presses keys at random) have none.
opponents:
  MctsAi:                    # FightingICE's sample AI, which simply tries to win
    playouts: 100            # about what the original manages in a frame
    exploration: 3
    expand_after: 10
    max_depth: 2
    playout_frames: 60
    playout_actions: 5
    lookahead: fightingice
    opponent_model: uniform
    ties: first              # of equally good actions, as the original does

  eAI:                       # aims at equal HP (equation 3). The values are the paper's Table I.
    playouts: 200            # per decision. It stands in for T_max, so that every PC gives the same opponent.
    # milliseconds: 16.5     # T_max itself, used instead of "playouts": a faster PC then searches more
    exploration: 0.42        # C
    expand_after: 7          # N_max: the playouts that a leaf gets before it grows children
    max_depth: 3             # D_max
    playout_frames: 60       # T_sim
    playout_actions: 5       # per side in a playout
    scale: 30                # Scale, in HP
    lookahead: exact         # or "fightingice", which never finishes a special move and is much weaker
    opponent_model: roulette # expects what this participant has done so far in the game; or "uniform"
    # distance_bands: [150, 400]   # keep the roulette's counts apart at these distances, in pixels

  TPOSAS:                    # ignores small HP differences (equation 5). Other parameters as for eAI.
    playouts: 200
    exploration: 0.42
    expand_after: 7
    max_depth: 3
    playout_frames: 60
    tolerance: 0.1           # I_h, as a share of max_hp

  BEAI:                      # eAI plus a reward for dealing damage (equations 6 to 8)
    playouts: 200
    exploration: 0.42
    expand_after: 7
    max_depth: 3
    playout_frames: 60
    scale: 30

  # Spar, sparlab's own opponent, can join the conditions as it is. It needs an entry here only to change it:
  # Spar:
  #   win_rate: 0.45         # the share of rounds that it aims to win, at some cost in evenness

  # A variant under a name of your own, to use anywhere below. It starts from its base as set above:
  # BEAI_wide:
  #   base: BEAI
  #   scale: 90

# The opponents under comparison. Their orders are set under "allocation".
# If you change how many there are, change the texts below that speak of three.
conditions: [eAI, TPOSAS, BEAI]

# "sparlab run" takes a participant through their next session. The kinds of step are:
#   consent         title, text, version; or "on_paper: true" and version. Whoever declines leaves only a count.
#   instructions    title, text; "show_controls: true" adds the controls and the list of moves
#   questionnaire   one of those defined further down
#   practice        against, seconds, energy (to start with: 300). It is stored, and left out of the analysis.
#   games           one game against each opponent listed, each followed by the questionnaire, if any.
#                   "allocated" stands for the conditions, in the participant's order.
# After "text: >", lines are joined into paragraphs; leave an empty line between paragraphs.
# To keep the study blind, name no opponent in a text.
sessions:
  - name: Day 1
    steps:
      - step: consent
        title: Taking part in this study
        # version: "1.0"     # stored with each consent; without it, a digest of the wording is
        # Replace this with the wording that your ethics board has approved.
        text: >
          This study is about how people experience computer opponents in a fighting game.
          It has two sessions of about 20 minutes, on different days. In each you will practise,
          play three games and answer a few questions.

          We record your age, your answers, and the game keys that you press while you play.
          They are stored under a code, not under your name. The game shows cartoon fighting
          and brief flashes.

          Taking part is voluntary. You may pause or stop at any time without giving a reason.
          If anything is unclear, please ask the researcher before you decide.

      - step: questionnaire
        questionnaire: about_you

      - step: instructions
        title: How to play
        show_controls: true
        text: >
          A game has three rounds of 60 seconds. Hit your opponent to lower their health bar.
          Whoever has more health when the round ends wins it.

          You will first practise against an opponent that stands still. Then you will play three
          games, with six questions after each. You can pause at any time.

      - step: practice
        against: idle
        seconds: 300

      - step: games
        against: [MctsAi, MctsAi, MctsAi]
        questionnaire: game_experience

      - step: instructions
        title: That is all for today
        text: Thank you. Please tell the researcher that you have finished.

  - name: Day 2
    # min_gap_hours: 12      # since the end of the session before
    steps:
      - step: instructions
        title: Welcome back
        show_controls: true
        text: >
          The game and the keys are the same as last time. Whoever has more health when a round
          ends wins it.

          After some practice you will play one game against each of three computer opponents,
          with six questions after each. You can pause at any time.

      - step: practice
        against: idle
        seconds: 300

      - step: games
        against: allocated
        questionnaire: game_experience

      - step: instructions   # the debriefing
        title: What this study was about
        text: >
          Today's three opponents were not simply trying to win. Each adjusted its play, in its own
          way, to keep the fight even. We did not tell you beforehand, because knowing it could have
          changed how you played and answered. Your wins and losses today therefore say little
          about your skill.

          We will compare how even the fights were, and how enjoyable, challenging and believable
          people found them. Please do not discuss this with anyone who has yet to take part.

          Thank you for your time. The researcher will gladly answer your questions.

# An item is a Likert item on the questionnaire's scale, unless its "type" is choice, number or text.
# A scale lists every label, or only its ends: {points: 7, low: Not at all, high: Very much}.
# It counts from 1, unless it gives its numbers: [0, 1, 2, 3, 4], or {from: -3, to: 3, low: Worse, high: Better}.
# "required: false" lets participants decline an item, and "shuffle: true" mixes a questionnaire's items.
# "reverse: true" turns a Likert item round when it is scored. A factor is the mean of its items.
# Keep the quotes around texts: without them, a comma ends the text.
questionnaires:
  about_you:
    title: About you
    items:
      - {id: age, type: number, text: "How old are you, in years?", min: 18, max: 99}
      # - {id: hand, type: choice, text: "Which hand do you write with?", options: [Left, Right, Either]}
      # - {id: games, type: text, text: "Which games do you play?", required: false}

  game_experience:           # Table II of the paper; the English is word for word
    title: How was the game that you have just played?
    source: Ishihara et al., 2018   # cited in the report's Method; participants never see it
    scale: [Strongly Disagree, Disagree, Neither, Agree, Strongly Agree]   # stored as 1 to 5
    items:
      - {id: content, text: "I felt it content"}
      - {id: enjoyable, text: "I felt it enjoyable"}
      - {id: challenged, text: "I felt it challenged"}
      - {id: stimulated, text: "I felt it stimulated"}
      - {id: attack_believable, text: "The opponent's attack skills were believable"}
      - {id: dodging_believable, text: "The opponent's dodging skills were believable"}
    factors:
      positive_affect:
        label: Positive Affect
        items: [content, enjoyable]
      challenge:
        label: Challenge
        items: [challenged, stimulated]
        ideal: 3             # the paper reads 3 as best, so the distance from 3 is reported too
      believability:
        label: Believability
        items: [attack_believable, dodging_believable]

allocation:
  skill_session: 1           # skill is the mean end-of-round HP, participant minus opponent, in its games
  check: [challenge]         # factors from that session on which the groups must be alike, besides skill
  orders: cyclic             # a Latin square, as in the paper; or "williams", which also balances what follows what

analysis:
  skill_groups: [Beginner, Intermediate, Expert]   # from low to high; k-means finds this many
  group_on: [hp_difference]  # you can add measures of the skill session: ahdtg, factors, and items such as age
  # "ahdtg" is the average HP difference throughout the game (equation 9). The others are factors.
  measures: [ahdtg, positive_affect, challenge, believability]
  # The declared tests, which Holm's correction runs over: each measure in each of the "skill_groups" (twelve tests,
  # as in the paper), over "everyone", or "both". The other tests are reported as exploratory.
  family: skill_groups

# How simulated participants answer. It has no effect on people. Items not covered here get noise.
pilot:
  factors:                   # what in a game each factor follows: enjoyment, difficulty or believability
    positive_affect: enjoyment
    challenge: difficulty
    believability: believability
  numbers:
    age: {mean: 23.4, sd: 2.2}

# The words that sparlab itself shows follow the protocol's "language", and any of them can be replaced.
# "sparlab check FOLDER --texts" lists them.
# texts:
#   round: "Bout {number}"
#   you: Player
