# Keywords about deploying and moving. The table is flat and units have no facing, so a rule counts
# as modelled if it does all that it would do on such a table.
format: 1
game: legion
values_add_up: true

rules:
  Attack Run:
  Creature Trooper:
    status: partly modelled
    leaves_out: that barricades give it no cover, since no terrain is marked as one
  Disengage: {text: {battlescribe: [t678acec]}}
  Emplacement Trooper:
    status: partly modelled
    leaves_out: its rules for a notched base; it counts for the keywords that name it
  "Hover: Air X": {gives: [Hover, Flying], text: {battlescribe: [t48d40a8]}}
  "Hover: Ground":
    status: partly modelled
    leaves_out: that it blocks sight as a ground vehicle does
    gives: [Hover]
  "Immune: Melee": {text: {battlescribe: [tefe6acd]}}
  Infiltrate: {also_called: ["Infiltrate: None"]}
  Jump X: {gives: [Jump], text: {battlescribe: [t4df71a9]}}
  Mobile:
    status: partly modelled
    leaves_out: that its extra move is compulsory, and must go the whole way
    gives: [Compulsory Move]
  One Step Ahead:
  Plodding: {text: {battlescribe: [t8e5e9d4]}}
  Prepared Position:
  Reinforcements:
  Scale: {gives: [Unhindered], text: {battlescribe: [t3b08d54]}}
  Scout X:
  Scouting Party X:
  Speeder X:
    status: partly modelled
    leaves_out: that its extra move is compulsory, and must go the whole way
    gives: [Compulsory Move, Flying]
  Spur: {text: {battlescribe: [t4aae414]}}
  Stationary: {text: {battlescribe: [t56f983c]}}
  Transport:
  "Transport 1: Closed": {status: not modelled, also_called: ["Transport 1: Open"]}
  Unhindered: {text: {battlescribe: [tcdb4e30]}}

abilities:
  Jump: {do: {cross: [blocking, difficult, units]}}
  Flying: {do: {cross: [blocking, difficult, units]}}
  Unhindered: {do: {cross: difficult}}
  Hover: {do: {stat: may_stand_by, becomes: 1}}
  Stationary: {do: {forbid: moving}, drawback: true}
  Plodding: {when: unit.moved, do: {forbid: moving}, drawback: true}
  "Immune: Melee": {do: {protect_from: fights}}
  Emplacement Trooper: {}
  Creature Trooper:
    do: [{allow: attack, despite: withdraw}, {allow: withdraw, despite: attack}]
  Disengage:
    when: count(enemies touching where it.trooper) == 1
    do: {allow: move, despite: engaged}
  Compulsory Move:
    trigger: rallies
    when: not unit.panicked
    do: {free_action: move}
  Attack Run:
    trigger: activation starts
    do: {stat: speed, plus: 1, lasts: activation}
  # A unit decides once, for all the moves of its activation.
  Spur:
    trigger: rallies
    when: unit.speed < 3
    use_when: unit.suppression + 2 <= unit.courage and not any(enemies within range_2)
    do: {give_token: spurred, lasts: activation}
    also:
      - {when: unit has spurred, do: {stat: speed, plus: 1}}
      - {trigger: after move, when: unit has spurred, do: {give_token: suppression}}

  # Every unit starts in its side's zone, which stands for allied territory.
  Prepared Position: {trigger: battle starts, do: {give_token: dodge}}
  Infiltrate:
    trigger: activation starts
    when: round == 1 and not unit.engaged
    do: {set_up: own zone}
  Scout X:
    trigger: rallies
    when: round == 1 and not unit.panicked
    do:
      free_action: move
      inches: speed_1 if X == 1 else (speed_2 if X == 2 else speed_3)
      despite: difficult
  Scouting Party X:
    trigger: battle starts
    who: up to X other friends without Scout where it.trooper
    do: {give_token: Scout, amount: unit.scout}
  Transport:
    trigger: battle starts
    who: a friend without carried where it.trooper and (it.corps or it.special_forces)
    do: [{give_token: carried, lasts: round}, {set_up: within speed_1 of unit}]
    also:
      - trigger: round starts
        who: the nearest friend with carried without order
        do: {give_token: order}
  Reinforcements:
    trigger: activation phase ends
    when: round == 1
    do: {free_action: move, inches: speed_1}
  One Step Ahead:
    trigger: round starts
    limit: once a round for the side
    do:
      - free_action: move
        inches: speed_1
        when: not any(enemies where it.pips == unit.pips)
      - free_action: move
        inches: speed_1
        to: a friend
        when: any(enemies where it.pips == unit.pips)
