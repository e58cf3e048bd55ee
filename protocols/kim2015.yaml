# A study with people on the monsters of Kim and Kim (2015), "Generation Technique of Dynamic Monster's Behavior
# Pattern Based on User's Behavior Pattern Using FuSM". The paper has no participants and gives no numbers for its
# monsters, so the procedure, the questions and the numbers are sparlab's own.
#
#   Each participant meets both controllers, blind.   sparlab run FOLDER --new
#                                                     sparlab report FOLDER
#
# Edit this file in any text editor and save it as UTF-8. Indent with spaces. Text after "#" is a comment.
# "sparlab check FOLDER" finds mistakes, and "sparlab simulate" tries the study on simulated participants.
# "sparlab field --study FOLDER" runs the paper's scripted experiment with the numbers below.
# "sparlab rehearse FOLDER" lets you click through it. Once people have taken part, a change needs "sparlab amend".
# The manual's page on the protocol lists every setting, and that on the games explains the monsters.

title: Fuzzy and finite state machine monsters  # on the report; participants never see it

# The orders, the layouts and the monsters' walks come from this number. Choose your own before you start.
seed: 2015

# If you change these numbers, change the participants' texts below to match.
# The field is 1160 x 480 pixels, and speeds are in pixels a second. The player and the monsters move at half the pace
# of "sparlab field", so that people have time to see what the monsters do.
game:
  name: field
  rounds: 7                  # crossings in a game
  round_seconds: 60          # reaching the far side, or a knock-out, ends a crossing sooner
  monster_counts: [4, 5, 6, 7, 8, 9, 10]        # for each crossing in turn
  monster_levels: [1, 2, 3, 4, 5, 6, 7, 8, 9]   # each monster's level is drawn from these
  player_level: 5
  crossing_seconds: 6        # walking straight across; the paper's scripted player takes 3
  max_hp: 100
  strike_reach: 100          # a strike hits the nearest monster within this
  strike_seconds: 0.3
  strike_damage: 10

  monster:                   # the nominal numbers, which both controllers share
    # Loiter: it strolls about its home, until the player comes in range.
    home_radius: 40
    loiter_speed: 30
    rest_seconds: 2          # between walks, at most
    # Boundary 1: it stops and stares, and attacks if the player stays in range for the delay.
    range: 170
    delay_seconds: 0.7
    # Attack: its range jumps to the maximum and shrinks to the minimum. A strike restores it.
    max_range: 260
    min_range: 120
    shrink_seconds: 4
    chase_speed: 170
    bite_reach: 75
    wind_up_seconds: 0.3     # before a bite lands
    wind_up_speed: 85
    recovery_seconds: 1      # after a bite
    bite_damage: 8
    damage_per_level: 1      # more for each level above the player's, less for each below
    # Boundary 2: the player has got out of range, and it waits.
    wait_seconds: 2
    # Return: it goes home, and loiters again.
    return_speed: 80
    # When struck, in any state: it attacks at once.
    hp: 30
    stagger_seconds: 0.2

display:
  fullscreen: false
  sound: true

opponents:
  FSM:                       # keeps to the nominal range and delay
  FuSM:                      # each input has a triangular set at each peak, and each set scales the delay and the range
    distance:                # as a share of the range: near, middling, far
      peaks: [0.2, 0.5, 0.8]
      delay: [0.5, 1, 3]
    time_in_range:           # in nominal delays: just come, a while, long
      peaks: [0, 1, 4]
      delay: [3, 1, 0.5]
      range: [1, 1, 1.25]
    level_difference:        # the monster's minus the player's: weaker, equal, stronger
      peaks: [-4, 0, 4]
      delay: [0.7, 1, 1.3]
      range: [1.15, 1, 0.85]

conditions: [FSM, FuSM]

# After "text: >", lines are joined into paragraphs; leave an empty line between paragraphs.
# To keep the study blind, name no controller in a text.
sessions:
  - name: Session 1
    steps:
      - step: consent
        title: Taking part in this study
        # version: "1.0"     # stored with each consent; without it, a digest of the wording is
        # Replace this with the wording that your ethics board has approved.
        text: >
          This study is about how people experience the monsters in a game. It takes about 10 minutes.
          You will practise, play two games and answer a few questions.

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
          Cross the field from left to right, and reach the lanterns with as much health as you can.
          You may walk past the monsters, go round them, wait or fight. A strike hits the nearest monster
          within reach. Monsters of a higher level are larger, and bite harder.

          You will practise first. Then you will play two games of seven crossings each, with six questions
          after each game. You can pause at any time.

      - step: practice
        against: idle        # monsters that attack only when struck, so that practice favours neither condition
        seconds: 60

      - step: games
        against: allocated   # the conditions, in the participant's order, on the same layouts
        questionnaire: monsters

      - step: instructions   # the debriefing
        title: What this study was about
        text: >
          In one game, every monster attacked when you had been within a fixed distance for a fixed time.
          In the other, each weighed how close you came, how long you stayed and how strong you were.
          We did not tell you beforehand, because knowing it could have changed how you played and answered.

          We will compare how absorbing and how natural people found the two games. Please do not discuss this
          with anyone who has yet to take part.

          Thank you for your time. The researcher will gladly answer your questions.

# Keep the quotes around texts: without them, a comma ends the text.
questionnaires:
  background:
    title: About you
    items:
      - {id: age, type: number, text: "How old are you, in years?", min: 18, max: 99}
      - id: gender
        type: choice
        text: "What is your gender?"
        options: [Male, Female, Another gender]
        required: false
      - id: experience
        text: "How often do you play action or role-playing games?"
        scale: [Never, Rarely, Monthly, Weekly, Daily]

  monsters:                  # written for this protocol, and not validated: see the reliability in your report
    title: About the game that you have just played
    scale: {points: 7, low: Strongly disagree, high: Strongly agree}
    shuffle: true
    items:
      - {id: absorbed, text: "I was absorbed in the game."}
      - {id: present, text: "I felt as if I were on the field myself."}
      - {id: distracted, text: "My mind wandered while I played.", reverse: true}
      - {id: alive, text: "The monsters behaved like living creatures."}
      - {id: sensible, text: "When a monster attacked, I could see why."}
      - {id: mechanical, text: "The monsters reacted like machines.", reverse: true}
    factors:
      immersion: {label: Immersion, items: [absorbed, present, distracted]}
      naturalness: {label: Naturalness, items: [alive, sensible, mechanical]}

# No skill is measured first, so each participant gets the less used of the two orders on arrival.
analysis:
  # The declared tests, which Holm's correction runs over. With two conditions, each is a signed-rank test.
  # The last three are what the paper's Tables 1 to 3 count. There are also seconds, strikes and defeated.
  measures: [immersion, naturalness, switches, attack_seconds, hits]
  family: everyone

# How simulated participants answer. It has no effect on people. Items not covered here get noise.
pilot:
  factors:                   # what each factor or item follows: enjoyment, difficulty, believability or skill
    immersion: enjoyment
    naturalness: believability
    experience: skill
  numbers:
    age: {mean: 24, sd: 5}

# These replace sparlab's own words. "sparlab check FOLDER --texts" prints them all.
texts:
  practice_ready: "Practice does not count, and lasts {duration}. These monsters attack only if you strike first. Try it."
  game_ready: "Get ready. You start on the left, in blue. From now on, monsters may attack you first."
