# Keywords about orders. One that names its subject has an entry for each subject that cards print.
format: 1
game: legion

rules:
  "AI: Aim": {gives: [AI, "AI: Aim"]}
  "AI: Attack": {gives: [AI, "AI: Attack"]}
  "AI: Attack, Move": {gives: [AI, "AI: Attack", "AI: Move"]}
  "AI: Dodge": {gives: [AI, "AI: Dodge"]}
  "AI: Dodge, Move": {gives: [AI, "AI: Dodge", "AI: Move"]}
  "AI: Move": {gives: [AI, "AI: Move"]}
  Override: {also_called: [Override X]}

  "Coordinate: Droid Trooper":
  "Coordinate: Droid Trooper, Vehicle": {gives: ["Coordinate: Droid or Vehicle"]}
  "Coordinate: Emplacement Trooper":
  "Direct: AI Unit":
  "Direct: Clone Trooper":
  "Direct: Clone Trooper Infantry":
  "Direct: Corps Clone Trooper Unit":
  "Direct: Corps Droid Trooper Unit":
  "Direct: Corps Trooper Unit": {also_called: ["Direct: Core Trooper Unit"]}
  "Direct: Empire Unit":
    status: partly modelled
    leaves_out: factions, so it may order any friend
  "Direct: Geonosian Warriors":
  "Direct: Trooper Unit":
  "Direct: Vehicle":
  "Entourage: B2 Super Battle Droids":
  "Entourage: Clan Wren Veterans":
  "Entourage: Darth Vader":
  "Entourage: IG-100 MagnaGuard":
  "Entourage: Imperial Dark Troopers":
  "Entourage: Imperial Death Troopers":
  "Entourage: Imperial Royal Guards":
  "Entourage: TSMEU-6 Wheel Bikes":

  Defend X: {text: {battlescribe: [t6c6387f]}}
  Disciplined X: {text: {battlescribe: [tcb2b809]}}
  Fire Support:
  Target X: {text: {battlescribe: [t0d3d014]}}
  Ruthless:

  "Independent: Aim X":
  "Independent: Dodge X":
  "Independent: Surge X":
  "Independent: Aim 1 and Dodge 1": {gives: ["Independent: Aim 1", "Independent: Dodge 1"]}
  "Independent: Aim or Dodge 1": {also_called: ["Independent: Aim 1 or Dodge 1"]}
  "Independent: Aim 2 or Surge 2": {gives: ["Independent: Aim 2"]}
  "Independent: Move":
  "Independent: Recover":
  "Independent: Standby":

abilities:
  AI: {}
  "AI: Aim": &programmed
    when: >-
      not unit has order and not unit has overridden
      and not any(friends within range_3 where it.commander)
    do: {require: aim}
    drawback: true
  "AI: Attack": {<<: *programmed, do: {require: attack}}
  "AI: Dodge": {<<: *programmed, do: {require: dodge}}
  "AI: Move": {<<: *programmed, do: {require: moving}}
  Override:
    trigger: activation starts
    who: friends within range_5 with AI without order without overridden
    use_when: it.distance > range_3 and unit.suppression + 1 < 2 * unit.courage
    do: [{give_token: overridden, lasts: activation}, {give_token: suppression, to: unit}]

  "Coordinate: Droid Trooper":
    trigger: is ordered
    do: {give_token: order, to: a friend within range_1 without order where it.droid_trooper}
  "Coordinate: Droid or Vehicle":
    trigger: is ordered
    do:
      give_token: order
      to: a friend within range_1 without order where it.droid_trooper or it.vehicle
  "Coordinate: Emplacement Trooper":
    trigger: is ordered
    do: {give_token: order, to: a friend within range_1 without order with Emplacement Trooper}

  "Direct: Empire Unit": &direct
    trigger: round starts
    who: a friend within range_2 without order
    do: {give_token: order}
  "Direct: AI Unit":
    <<: *direct
    who: a friend within range_2 without order with AI
  "Direct: Clone Trooper":
    <<: *direct
    who: a friend within range_2 without order with Clone Trooper
  "Direct: Clone Trooper Infantry":
    <<: *direct
    who: a friend within range_2 without order where it named "Clone Trooper Infantry"
  "Direct: Corps Clone Trooper Unit":
    <<: *direct
    who: a friend within range_2 without order with Clone Trooper where it.corps
  "Direct: Corps Droid Trooper Unit":
    <<: *direct
    who: a friend within range_2 without order where it.corps and it.droid_trooper
  "Direct: Corps Trooper Unit":
    <<: *direct
    who: a friend within range_2 without order where it.corps and it.trooper
  "Direct: Geonosian Warriors":
    <<: *direct
    who: a friend within range_2 without order where it named "Geonosian Warriors"
  "Direct: Trooper Unit":
    <<: *direct
    who: a friend within range_2 without order where it.trooper
  "Direct: Vehicle":
    <<: *direct
    who: a friend within range_2 without order where it.vehicle

  # An entourage takes an order, and gives Backup whatever its rank.
  "Entourage: B2 Super Battle Droids":
    <<: *direct
    who: a friend within range_2 without order where it named "Super Battle Droid"
    also:
      - when: any(friends within half_range visible where it.backs_up and it named "Super Battle Droid")
        do: &backed
          stat: backup
          becomes: backup_hits
          when: distance > range_2 and unit.trooper and not unit has Guardian
  "Entourage: Clan Wren Veterans":
    <<: *direct
    who: a friend within range_2 without order where it named "Clan Wren Veteran"
    also:
      - when: any(friends within half_range visible where it.backs_up and it named "Clan Wren Veteran")
        do: *backed
  "Entourage: Darth Vader":
    <<: *direct
    who: a friend within range_2 without order where it named "Darth Vader"
    also:
      - when: any(friends within half_range visible where it.backs_up and it named "Darth Vader")
        do: *backed
  "Entourage: IG-100 MagnaGuard":
    <<: *direct
    who: a friend within range_2 without order where it named "MagnaGuard"
    also:
      - when: any(friends within half_range visible where it.backs_up and it named "MagnaGuard")
        do: *backed
  "Entourage: Imperial Dark Troopers":
    <<: *direct
    who: a friend within range_2 without order where it named "Dark Trooper"
    also:
      - when: any(friends within half_range visible where it.backs_up and it named "Dark Trooper")
        do: *backed
  "Entourage: Imperial Death Troopers":
    <<: *direct
    who: a friend within range_2 without order where it named "Death Trooper"
    also:
      - when: any(friends within half_range visible where it.backs_up and it named "Death Trooper")
        do: *backed
  "Entourage: Imperial Royal Guards":
    <<: *direct
    who: a friend within range_2 without order where it named "Royal Guard"
    also:
      - when: any(friends within half_range visible where it.backs_up and it named "Royal Guard")
        do: *backed
  "Entourage: TSMEU-6 Wheel Bikes":
    <<: *direct
    who: a friend within range_2 without order where it named "Wheel Bike"

  Defend X: {trigger: is ordered, do: {give_token: dodge, amount: X}}
  Target X: {trigger: is ordered, do: {give_token: aim, amount: X}}
  Disciplined X: {trigger: is ordered, do: {remove_token: suppression, amount: X}}
  Fire Support: {trigger: is ordered, do: {give_token: standby}}
  Ruthless:
    trigger: activation starts
    who: friends within range_2 visible with order where it.corps and it.trooper
    use_when: it.wounds_left > 2 and any(enemies within range_3)
    do: [{damage: 1}, {stat: actions, plus: 1, lasts: activation}]

  "Independent: Aim X": &independent
    trigger: activation phase starts
    when: not unit has order
    do: {give_token: aim, amount: X}
  "Independent: Dodge X": {<<: *independent, do: {give_token: dodge, amount: X}}
  "Independent: Surge X": {<<: *independent, do: {give_token: surge, amount: X}}
  "Independent: Move": {<<: *independent, do: {free_action: moving}}
  "Independent: Recover": {<<: *independent, do: {free_action: recover}}
  "Independent: Standby": {<<: *independent, do: {give_token: standby}}
  # With a choice, a unit aims if it has an enemy near and in sight.
  "Independent: Aim or Dodge 1":
    <<: *independent
    do:
      - {give_token: aim, when: any(enemies within range_3 visible)}
      - {give_token: dodge, when: not any(enemies within range_3 visible)}
