# Keywords about tokens, morale and card actions.
format: 1
game: legion

rules:
  Bolster X:
  Calculate Odds:
  Command Vehicle X:
  Compel: {text: {battlescribe: [t657cc87, tf162075]}}
  "Compel: Corps": {also_called: ["Compel: Corps Trooper", "Compel: Core Trooper"]}
  "Compel: Corps Separatist Trooper":
    status: partly modelled
    leaves_out: factions, so it works on any corps troopers
    gives: ["Compel: Corps"]
  "Compel: Ewok Trooper":
  Dauntless: {text: {battlescribe: [t96aae15]}}
  Demoralize X: {text: {battlescribe: [t7000c66]}}
  Enrage X: {text: {battlescribe: [t028a746]}}
  Generator X: {text: {battlescribe: [tce58a2a]}}
  "Guidance: Trooper": &paid
    status: partly modelled
    leaves_out: whether this card's action is a free one, which the data does not say
  "Guidance: Corps Trooper Unit": {<<: *paid, also_called: ["Guidance: Core Trooper Unit"]}
  "Guidance: Ground Vehicle": *paid
  Mandalorians Are Stronger Together:
  Master Storyteller:
  Observe X: {text: {battlescribe: [tc8469c0]}}
  Pulling the Strings: {also_called: [Pull The Strings], text: {battlescribe: [t0049bb7]}}
  Quick Thinking: {text: {battlescribe: [t80b727e]}}
  Ready X: {text: {battlescribe: [tc590a96]}}
  Recharge X: {text: {battlescribe: [tcd3ff29]}}
  Regenerate X: {text: {battlescribe: [t13e5e18]}}
  Reliable X:
  "Repair 2: Capacity 2":
    status: partly modelled
    leaves_out: ion tokens, and that only minis lost in this round come back
    gives: [Repair 2]
  "Retinue: Commander":
  "Retinue: Count Dooku":
  "Retinue: Iden Versio":
  "Retinue: Imperial Agent":
  "Retinue: Mandalorian Warriors":
  "Retinue: Maul":
  "Retinue: Plo Koon":
  "Retinue: Poggle the Lesser":
  "Retinue: Sabine Wren":
  Sentinel: {text: {battlescribe: [t443b0ed]}}
  Spotter X: *paid
  Strategize X:
  Swashbuckler:
  Take Cover X: *paid
  Victory or Death:
  We Fight for Our Family:
  Wound X:

  # On these the card prints the letter X, for the pips of its side's command card.
  My Mood Is Based On Profit:
    status: partly modelled
    leaves_out: an Arsenal and a courage that follow the pips
  Reliable-X: {gives: [Reliable by Pips]}
  Independent-Dodge-X: {gives: [Independent by Pips]}
  Uncanny-Luck-X: {gives: [Lucky by Pips]}

abilities:
  Reliable X: {trigger: activation phase starts, do: {give_token: surge, amount: X}}
  Ready X: {trigger: after standby, do: {give_token: aim, amount: X}}
  Sentinel: {do: {stat: standby_range, becomes: 3}}
  Recharge X: {trigger: after recover, do: {give_token: shield, amount: X, up_to: unit.shielded}}
  Generator X: {trigger: round ends, do: {give_token: shield, amount: X, up_to: unit.shielded}}
  Wound X: {trigger: battle starts, do: {damage: X}, drawback: true}
  # A white defense die heals on two faces of six.
  Regenerate X:
    trigger: activation ends
    when: unit.damage_taken > 0
    do:
      - {give_token: mending, amount: "min(X, unit.damage_taken)", lasts: activation}
      - {heal: 1, when: unit.mending >= 1 and d6 >= 5}
      - {heal: 1, when: unit.mending >= 2 and d6 >= 5}
      - {heal: 1, when: unit.mending >= 3 and d6 >= 5}
      - {heal: 1, when: unit.mending >= 4 and d6 >= 5}

  My Mood Is Based On Profit: {}
  Reliable by Pips:
    trigger: activation phase starts
    do: {give_token: surge, amount: "max(unit.pips, 1)"}
  Independent by Pips:
    trigger: activation phase starts
    when: not unit has order
    do: {give_token: dodge, amount: "max(unit.pips, 1)"}
  Lucky by Pips:
    do:
      - {grant: Uncanny Luck 1}
      - {grant: Uncanny Luck 1, when: unit.pips >= 2}
      - {grant: Uncanny Luck 1, when: unit.pips >= 3}
      - {grant: Uncanny Luck 1, when: unit.pips >= 4}

  Quick Thinking: {action: 1, do: [{give_token: aim}, {give_token: dodge}]}
  Bolster X: {action: 1, who: up to X friends within range_2, do: {give_token: surge}}
  Spotter X: {action: 1, who: up to X friends within range_2, do: {give_token: aim}}
  Take Cover X: {action: 1, who: up to X friends within range_2, do: {give_token: dodge}}
  Observe X:
    action: 1
    who: an enemy within range_3 visible
    do: {give_token: observation, amount: X}
  Calculate Odds:
    action: 1
    who: a friend within range_2 visible where it.trooper
    do: [{give_token: aim}, {give_token: dodge}, {give_token: suppression}]
  Strategize X:
    action: 1
    do:
      - {give_token: suppression}
      - {give_token: briefed, to: up to X friends within range_2}
      - {give_token: aim, to: friends with briefed}
      - {give_token: dodge, to: friends with briefed}
      - {remove_token: briefed, to: friends with briefed}
  Master Storyteller:
    action: 1
    who: >-
      up to round friends within range_2
      where it named "Ewok" or it named "Wicket" or it named "Logray"
    do: {give_token: surge, amount: 2}
  Pulling the Strings:
    action: 1
    who: another friend within range_2 where it.trooper
    do: {free_action: [attack, moving]}
  "Guidance: Trooper": &guidance
    action: 1
    who: another friend within range_2 where it.trooper
    do: {free_action: [moving, aim, dodge, recover, standby]}
  "Guidance: Corps Trooper Unit":
    <<: *guidance
    who: another friend within range_2 where it.trooper and it.corps
  "Guidance: Ground Vehicle":
    <<: *guidance
    who: another friend within range_2 where it.ground_vehicle
  Repair X:
    action: 1
    limit: twice a battle
    who: a friend within range_1 visible without Unconcerned where it.droid_trooper or it.vehicle
    do: {heal: X}

  Command Vehicle X:
    who: friends within range_3
    do: {stat: borrowed_courage, becomes: "max(usual, X)"}
  Enrage X:
    when: unit.damage_taken >= X
    do: [{grant: Charge}, {stat: courage, becomes: null_courage}]
  Demoralize X:
    trigger: rallies
    when: any(enemies within range_2)
    do:
      - &daunt
        give_token: suppression
        to: an enemy within range_2 where it.courage < null_courage
      - {<<: *daunt, when: X >= 2}
      - {<<: *daunt, when: X >= 3}
      - {<<: *daunt, when: X >= 4}
  # A unit takes the move unless the token would panic it.
  Dauntless:
    trigger: rallies
    when: unit.suppressed and not unit.panicked
    use_when: unit.suppression + 1 < 2 * unit.courage
    do: [{give_token: suppression}, {free_action: moving}]
  Compel: &compel
    trigger: rallies
    who: other friends within range_2 without Dauntless without compelled
    when: it.suppressed and not it.panicked
    use_when: it.suppression + 1 < 2 * max(it.courage, unit.courage)
    do:
      - {give_token: compelled, lasts: activation}
      - {give_token: suppression}
      - {free_action: moving}
  "Compel: Corps": {<<: *compel, when: it.suppressed and not it.panicked and it.corps}
  "Compel: Ewok Trooper":
    <<: *compel
    when: >-
      it.suppressed and not it.panicked
      and (it named "Ewok" or it named "Wicket" or it named "Logray")

  Swashbuckler: {trigger: has attacked, when: aims_spent > 0, do: {give_token: dodge}}
  Mandalorians Are Stronger Together:
    trigger: has attacked
    when: aims_spent > 0
    do:
      give_token: dodge
      when: &together any(other friends within range_2 with Mandalorians Are Stronger Together)
    also:
      - {trigger: was attacked, when: dodges_spent > 0, do: {give_token: aim, when: *together}}
  We Fight for Our Family:
    trigger: after attack
    do: {give_token: dodge, to: another friend within range_2 with We Fight for Our Family}
  Victory or Death:
    trigger: was attacked
    when: damage > 0
    use_when: unit.suppression + 1 < unit.courage
    do:
      - {give_token: suppression}
      - {give_token: aim, when: unit.ready}
      - {give_token: dodge, when: not unit.ready}

  # A retinue takes a token, and gives Backup whatever its rank.
  "Retinue: Commander": &retinue
    trigger: activation phase starts
    when: any(other friends within range_2 where it.commander)
    do:
      - {give_token: aim, when: any(enemies within range_3 visible)}
      - {give_token: dodge, when: not any(enemies within range_3 visible)}
    also:
      - who: other friends within half_range visible where it.commander
        do: &backed
          stat: backup
          becomes: backup_hits
          when: >-
            unit.backs_up and distance > range_2 and it.trooper and not it has Guardian
            and (it.commander or it.operative)
  "Retinue: Count Dooku":
    <<: *retinue
    when: any(other friends within range_2 where it named "Count Dooku")
    also:
      - {who: other friends within half_range visible where it named "Count Dooku", do: *backed}
  "Retinue: Iden Versio":
    <<: *retinue
    when: any(other friends within range_2 where it named "Iden Versio")
    also:
      - {who: other friends within half_range visible where it named "Iden Versio", do: *backed}
  "Retinue: Imperial Agent":
    <<: *retinue
    when: any(other friends within range_2 where it named "Imperial Agent")
    also:
      - {who: other friends within half_range visible where it named "Imperial Agent", do: *backed}
  "Retinue: Mandalorian Warriors":
    <<: *retinue
    when: any(other friends within range_2 where it named "Mandalorian Warriors")
    also:
      - {who: other friends within half_range visible where it named "Mandalorian Warriors", do: *backed}
  "Retinue: Maul":
    <<: *retinue
    when: any(other friends within range_2 where it named "Maul")
    also:
      - {who: other friends within half_range visible where it named "Maul", do: *backed}
  "Retinue: Plo Koon":
    <<: *retinue
    when: any(other friends within range_2 where it named "Plo Koon")
    also:
      - {who: other friends within half_range visible where it named "Plo Koon", do: *backed}
  "Retinue: Poggle the Lesser":
    <<: *retinue
    when: any(other friends within range_2 where it named "Poggle the Lesser")
    also:
      - {who: other friends within half_range visible where it named "Poggle the Lesser", do: *backed}
  "Retinue: Sabine Wren":
    <<: *retinue
    when: any(other friends within range_2 where it named "Sabine Wren")
    also:
      - {who: other friends within half_range visible where it named "Sabine Wren", do: *backed}
