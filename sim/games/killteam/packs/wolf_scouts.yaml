# Where the sources differ, this follows the BattleScribe catalogue, which is the newer.
format: 1
game: killteam
teams: [Wolf Scouts]

side:
  - Acute Senses
  - Cloaked by the Storm
  - Savage Fighters
  - Tempestuous Wrath
  - Storm's Bite
  - Counterattack
  - Touched by Lokyar
  - Transhuman Physiology

rules:
  Acute Senses:
    text: {fork: [t5c18083]}
  Call the Storm:
    status: partly modelled
    leaves_out: the choice of any spot, and of obscuring a friend. The storm comes to the caster
    text: {fork: [t1387d9c]}
  Cast the Runes:
    status: partly modelled
    leaves_out: the free re-rolls
    text: {fork: [td077bc4]}
  Cloaked by the Storm:
    text: {fork: [t6b14ad5]}
  Counterattack:
    text: {fork: [t626ff43]}
  Elemental Storm:
    status: partly modelled
    leaves_out: the choice of any spot. The storm is centred where a friend stands
    text: {battlescribe: [tc8203ca], fork: [t2f543fc]}
  Fierce Temperament:
    text: {battlescribe: [t0984ec7], fork: [t0984ec7]}
  Grizzled Veteran:
    text: {battlescribe: [t22e2c9d], fork: [tbdbd9a7]}
  Haywire Mine:
    status: partly modelled
    leaves_out: picking the mine up again, and dropping it when its carrier falls
    text: {battlescribe: [tbbfb473], fork: [tbbfb473]}
  Healing Balms:
    text: {battlescribe: [t22f1f40], fork: [t22f1f40]}
  Hunter's Senses:
    text: {battlescribe: [t1b5159e], fork: [t99bf8d1]}
  Hunting Astartes:
    text: {battlescribe: [t6d1f6d8], fork: [t6d1f6d8]}
  Instinctive Predator:
    text: {battlescribe: [t61ea7e5], fork: [t70d796a]}
  Lupine Guile:
    status: not modelled
    text: {battlescribe: [t8275867], fork: [t8275867]}
  Pounce:
    text: {battlescribe: [t7ef2d5b], fork: [t7ef2d5b]}
  Proximity Mine:
    status: partly modelled
    leaves_out: >-
      operatives that only pass the mine, and the end of the victim's action. The storm is measured
      to the victim
    text: {battlescribe: [ted4a384], fork: [tc21c30a]}
  Savage Fighters:
    text: {fork: [t4ccd436]}
  Spiritual Chirurgy:
    text: {battlescribe: [t57314ea], fork: [t47d6f57]}
  Storm's Bite:
    text: {fork: [td771201]}
  Storm-veiled Execution:
    status: not modelled
    text: {battlescribe: [tc311812], fork: [tc311812]}
  Tempest's Fury:
    text: {battlescribe: [t018be05], fork: [t018be05]}
  Tempestuous Wrath:
    text: {fork: [tb93646a]}
  Touched by Lokyar:
    status: partly modelled
    leaves_out: waiting to see the dice. It is paid for before they are rolled
    text: {fork: [t5a58e0f]}
  Transhuman Physiology:
    text: {fork: [tc3797d0]}

abilities:
  # Where a charge will end is not known in advance, so one that ends in the storm hides afterwards.
  Elemental Storm:
    held_by: side
    trigger: round starts
    who: a friend
    do: {place: Storm}
    also:
      - who: friends within 6 of Storm
        do: {grant: In the storm}
      - trigger: activation starts
        when: unit has In the storm
        do: {give_token: Began in the storm, lasts: activation}
      - trigger: after charge
        when: unit has In the storm and unit.active and unit.did_shoot == 0
        do: {give_token: concealed, up_to: 1}

  # To counteract in the storm, it leaves Conceal if it must, and otherwise takes it.
  Hunting Astartes:
    do:
      - {allow: shoot, times: 2, when: unit.did_fight < 2}
      - {allow: fight, times: 2, when: unit.did_shoot < 2}
      - {stat: counteracts_concealed, becomes: true}
      - {cost_of: shoot, plus: 1, when: unit has Fired plasma and weapon named "plasma"}
      - {forbid: shoot, when: unit has Cast and weapon has Psychic}
      - {allow: [shoot, charge], despite: hiding, when: unit has In the storm and not unit.active}
    also:
      - trigger: has attacked
        when: ranged
        do:
          - {give_token: Fired plasma, when: weapon named "plasma", up_to: 1, lasts: activation}
          - {give_token: Cast, when: weapon has Psychic, up_to: 1, lasts: activation}
          - {remove_token: concealed, when: not unit.active and not weapon has Silent}
      - trigger: after charge
        when: not unit.active and not unit has In the storm and not unit has Instinctive Predator
        do: {remove_token: concealed}
      - trigger: [before reposition, before dash, before fall_back]
        when: unit has In the storm and not unit.active and not unit.ready
        do: {give_token: concealed, up_to: 1}
      - action: 1
        when: unit has In the storm and not unit.active and not unit has concealed
        do: {give_token: concealed}

  Grizzled Veteran:
    trigger: would fall
    limit: once a battle
    do: {heal: 1}

  Spiritual Chirurgy:
    held_by: side
    who: friends where not it named "Fenrisian"
    do: {stat: injured, becomes: false}

  Healing Balms:
    action: 1
    who: a friend within 1 visible where it.damage_taken > 0
    when: not unit.engaged
    do: {heal: d3 + 3}

  # Of the two options, it takes Severe unless an enemy in sight is obscured.
  Hunter's Senses:
    action: 1
    when: not unit.engaged and not unit has Keen and not unit has Sharp
    lasts: until unit activates
    do:
      - {give_token: Sharp, when: any(enemies visible where it.is_obscured)}
      - {give_token: Keen, when: not unit has Sharp}
    also:
      - trigger: attacks
        when: weapon named "instigator"
        do:
          - {grant: Severe, when: unit has Keen}
          - {grant: Saturate, when: unit has Sharp}
          - {stat: obscured, becomes: false, when: unit has Sharp}

  Tempest's Fury:
    trigger: attacks
    when: unit has In the storm and weapon named "plasma"
    do: [{grant: Punishing}, {ignore: Hot}]

  Fierce Temperament:
    when: unit has In the storm
    do: {grant: Severe}

  Cast the Runes:
    trigger: battle starts
    do: {gain: CP, amount: (1 if d6 >= 5) + (1 if d6 >= 5) + (1 if d6 >= 5)}

  Call the Storm:
    action: 1
    when: not unit.engaged and not unit has In the storm
    do: {place: Storm}

  Haywire Mine:
    action: 1
    when: not any(other units within 1)
    limit: once a battle
    use_when: unit.at_marker
    do: {place: Mine}

  Proximity Mine:
    held_by: side
    trigger: after moving
    who: a unit within 1 of Mine without Haywire Mine
    limit: once a battle
    do:
      - {damage: d3 + 6 if it.distance_to_storm <= 6 else 2d3 + 3}
      - {stat: apl, plus: -1, lasts: next activation}

  Instinctive Predator:
    do:
      - {forbid: [shoot, dash, mission actions, special actions, pick_up_marker]}
      - {allow: charge, despite: hiding}

  Pounce:
    trigger: round starts
    when: unit.apl >= 2
    limit: once a battle
    use_when: round > 1 and not unit.engaged and any(enemies within unit.move + 2)
    do:
      - {free_action: [charge, fall_back, reposition]}
      - {give_token: Pounced, lasts: next activation}
    also:
      - when: unit has Pounced
        do:
          - {stat: apl, plus: -1}
          - {forbid: [charge, fall_back, reposition], when: unit.active}

  # Targets are settled before a shot begins, so it is paid for early, and repaid if none follows.
  Acute Senses:
    held_by: side
    trigger: [activation starts, after moving]
    when: unit.active and not any(friends with Scenting) and not any(friends with Scented)
    cost: {CP: 1}
    use_when: >-
      not unit.engaged and not unit named "Fenrisian" and any(enemies within 6 visible
      where not it.engaged and (it.is_obscured or not (it.exposed or it.by_heavy_terrain)))
    do: {give_token: Scenting, lasts: activation}
    also:
      - who: friends with Scenting
        when: ranged
        do: [{grant: Range 6"}, {grant: Seek Light}]
      - trigger: attacks
        when: ranged and unit has Scenting
        do: {stat: obscured, becomes: false}
      - trigger: after shoot
        when: unit has Scenting
        do: [{remove_token: Scenting}, {give_token: Scented, lasts: round}]
      - trigger: activation ends
        when: unit has Scenting
        do: {gain: CP, amount: 1}

  Cloaked by the Storm:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1
    lasts: round
    do: {stat: defence_rerolls, plus: 1, to: friends, only_while: unit has In the storm}

  Savage Fighters:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: count(enemies where any(friends within 6 of it)) >= 3
    do: {give_token: Savage, to: friends, lasts: round}
    also:
      - trigger: has attacked
        when: retaliating and unit has Savage and unit.wounds_left > 0
        do: {damage: d3 + 1, to: target}

  Tempestuous Wrath:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: count(friends where any(enemies within 8 of it)) >= 3
    lasts: round
    do:
      grant: Balanced
      to: friends
      only_while: melee and (unit has In the storm or unit has Began in the storm)

  Storm's Bite:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: CP > 2 and round > 1
    do: {give_token: Biting, to: friends, lasts: round}
    also:
      - trigger: is attacked
        when: retaliating and unit has Biting and attacker.distance_to_storm <= 6
        do: {stat: attacks, becomes: usual - 1 if usual > 3 else usual}

  Transhuman Physiology:
    held_by: side
    trigger: is attacked
    when: ranged and not unit named "Fenrisian"
    cost: {CP: 1}
    limit: once a round
    do: {stat: save_promotions, plus: 1}

  Counterattack:
    held_by: side
    trigger: [after fight, activation ends]
    who: an enemy touching
    cost: {CP: 1}
    limit: once a round
    do: {free_action: fight, to: unit, at: it}

  Touched by Lokyar:
    held_by: side
    trigger: attacks
    when: >-
      melee and not retaliating and not unit named "Fenrisian"
      and not any(other friends within 5)
    cost: {CP: 1}
    limit: once a round
    do: {grant: Relentless}
