format: 1
game: killteam
teams: [Mandrakes]

side:
  - Gloaming Shroud
  - Inescapable Nightmare
  - Blade in the Dark
  - Creeping Horror
  - Shadow's Bite
  - Soul Feast
  - Slither Out Of Sight
  - Nowhere to Hide

rules:
  Balefire:
    text: {battlescribe: [t21030d7], fork: [t21030d7]}
  Blade in the Dark:
    text: {fork: [t64acbe3]}
  Creeping Horror:
    text: {fork: [t3a10847]}
  Gloaming Shroud:
    text: {fork: [t35b6fa0]}
  Harrowing Whispers:
    status: not modelled
    text: {battlescribe: [t0e06445], fork: [t621496e]}
  Haunting Focus:
    status: not modelled
    text: {battlescribe: [tb60fb71], fork: [td8c9f45]}
  Inescapable Nightmare:
    text: {fork: [ta9c2663]}
  Nowhere to Hide:
    status: not modelled
    text: {fork: [td0148cb]}
  Oubliex:
    status: partly modelled
    leaves_out: the choice of die, and critical ones. It rolls once for each attack, before the dice
    text: {battlescribe: [tef93750], fork: [t378a64b]}
  Pareidolic Projection:
    text: {battlescribe: [tfd50247], fork: [tbbceb29]}
  Part Collector:
    text: {battlescribe: [t313862d], fork: [t313862d]}
  Shadow's Bite:
    text: {fork: [tb6e237a]}
  Shadow Passage:
    text: {battlescribe: [te114cef], fork: [tcea344a]}
  Shadow Portal:
    status: not modelled
    text: {battlescribe: [t0ea23ee], fork: [t0d11af2]}
  Shadow Warrior:
    text: {battlescribe: [tb676f2f], fork: [tf5d9fb0]}
  Slither Out Of Sight:
    text: {fork: [t57204c5]}
  Soul Feast:
    text: {fork: [t672409e]}
  Soul Harvest:
    gives: [Soul Harvest, Spend a soul]
    text: {battlescribe: [t3cc04c7], fork: [t8aff222]}
  Soulstrike:
    text: {battlescribe: [t30f6a9e], fork: [t2902873]}
  Umbral Entities:
    text: {battlescribe: [t6175159], fork: [t6175159]}
  Weave Darkness:
    status: partly modelled
    leaves_out: the choice of any visible spot. The cloud falls where a friend stands
    text: {battlescribe: [td72c9cb], fork: [tfaf4a58]}
  Within Shadow:
    text: {battlescribe: [tac59c10], fork: [td06bd61]}
  Wreathe in Balefire:
    text: {battlescribe: [t4749410], fork: [t44268b5]}

pools:
  Souls: {}

abilities:
  Within Shadow:
    when: unit.by_heavy_terrain
    do: {grant: Shadowed}

  Umbral Entities:
    trigger: is attacked
    when: ranged
    do:
      - {ignore: Piercing}
      - {ignore: Piercing Crits}
      - {stat: save, plus: -1, when: unit has Shadowed}

  # It takes the place of a Reposition. A counteraction may not go so far.
  Shadow Passage:
    action: 1
    when: >-
      unit has Shadowed and unit.active and not unit.engaged
      and unit.did_reposition + unit.did_charge + unit.did_fall_back == 0
    limit: once a round for the side
    do:
      - {set_up: by heavy terrain, unseen: true}
      - {forbid: [reposition, charge, fall_back], lasts: activation}
      - {forbid: attacking, lasts: round}

  # As many faces save as the target has APL, and one of them is critical.
  Soulstrike:
    trigger: attacks
    do:
      - {stat: fixed_save, plus: '7 - min(max(target.apl, 1), 5)'}
      - {stat: critical_save, becomes: 6}

  Oubliex:
    trigger: round starts
    do: {give_token: Oubliex ready, up_to: 1}
    also:
      - trigger: kills
        when: melee
        do: {give_token: Oubliex ready, up_to: 1}
      - trigger: is attacked
        when: unit has Oubliex ready and d6 >= 5
        cost: {Oubliex ready: 1}
        use_when: true
        spent_if: ignored > 0
        do: {stat: ignored_hits, plus: 1}

  Part Collector:
    trigger: before fall_back
    who: an enemy touching
    do:
      - {damage: 2d3}
      - {gain: Souls, amount: 2 if it.apl >= 3 else 1, when: it.wounds_left == 0}

  Soul Harvest:
    trigger: kills
    when: melee
    do: {gain: Souls, amount: 2 if target.apl >= 3 else 1}

  Spend a soul:
    held_by: side
    trigger: activation starts
    cost: {Souls: 1}
    limit: once an activation
    use_when: unit.damage_taken >= 4
    do: {heal: 2d3}
    also:
      - trigger: activation starts
        cost: {Souls: 1}
        limit: once an activation
        use_when: unit.apl < 3
        do: {stat: apl, plus: 1, lasts: battle}

  Balefire:
    held_by: side
    trigger: attacks
    when: ranged and target has Wreathed
    do: [{stat: normal_damage, plus: 1}, {stat: crit_damage, plus: 1}, {grant: Saturate}]
    also:
      - trigger: is attacked
        when: ranged and unit has Veiled
        do:
          - {stat: normal_damage, becomes: 'max(usual - 1, min(usual, 1))'}
          - {stat: crit_damage, becomes: 'max(usual - 1, min(usual, 1))'}

  Wreathe in Balefire:
    action: 1
    who: a unit visible without Wreathed without Veiled
    when: not unit.engaged
    do:
      - {remove_token: Wreathed, to: enemies with Wreathed}
      - {remove_token: Veiled, to: friends with Veiled}
      - {give_token: Wreathed, when: not it.friendly, lasts: until unit activates}
      - {give_token: Veiled, when: it.friendly, lasts: until unit activates}

  Pareidolic Projection:
    action: 1
    who: an enemy where (it.exposed or it.by_heavy_terrain) and not it.injured
    when: not unit.engaged or (count(enemies touching) == 1 and it.distance <= 1 and it.visible)
    do:
      - {remove_token: Haunted, to: enemies with Haunted}
      - {give_token: Haunted, lasts: until unit activates}

  # It is no injury, so a rule that ignores injuries does not help.
  Haunted:
    drawback: true
    when: not unit.injured
    do: [{stat: hit, plus: 1}, {stat: move, plus: -2}]

  Weave Darkness:
    action: 1
    who: a friend visible
    when: not unit.engaged
    do: {place: Darkness}
    also:
      - trigger: is attacked
        who: a unit within 0 of Darkness
        when: ranged and distance > 2
        do: {stat: obscured, becomes: true}
      - trigger: attacks
        who: a unit within 0 of Darkness
        when: ranged and distance > 2
        do: {stat: obscured, becomes: true}

  Shadow Warrior:
    when: melee and unit has Shadowed
    do: {stat: crit_damage, plus: 1}

  Gloaming Shroud:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1 and 2 * count(friends with Shadowed) >= side.units
    lasts: round
    do: {stat: sure_saves, plus: 1, to: friends, only_while: unit has Shadowed}

  Inescapable Nightmare:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1 and 2 * count(friends with Shadowed) >= side.units
    lasts: round
    do: {stat: rerolls, plus: 1, to: friends, only_while: unit has Shadowed}

  # Where a charge will end is not known in advance, so one that ends in shadow hides afterwards.
  Blade in the Dark:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: CP > 2 and round > 1
    lasts: round
    do:
      - {give_token: Stalking, to: friends}
      - {allow: charge, despite: hiding, to: friends, only_while: unit has Shadowed}
    also:
      - trigger: after charge
        when: unit has Stalking and unit has Shadowed and unit.active and unit.did_shoot == 0
        do: {give_token: concealed, up_to: 1}

  Creeping Horror:
    held_by: side
    trigger: round starts
    when: round > 1
    cost: {CP: 1}
    use_when: CP > 2
    do: {give_token: Creeping, to: friends, lasts: round}
    also:
      - trigger: activation ends
        who: an enemy
        when: unit has Creeping and unit has concealed and unit has Shadowed
        do:
          - {free_action: dash, to: unit, ends: it has Shadowed}
          - {remove_token: Creeping, to: unit}

  Shadow's Bite:
    held_by: side
    trigger: attacks
    when: retaliating and unit has Shadowed and target.active and target.charged
    cost: {CP: 1}
    limit: once a round
    do: {stat: strikes_first, plus: 1}

  # A shot's `hits` include those beyond the kill, so it first notes the wounds that are left.
  Soul Feast:
    held_by: side
    trigger: attacks
    when: ranged and distance <= 6 and unit.damage_taken > 0
    do: {give_token: Prey, amount: target.wounds_left, to: unit, lasts: attack}
    also:
      - trigger: has attacked
        when: distance <= 6 and hits > 0 and unit.wounds_left > 0
        cost: {CP: 1}
        limit: once a round
        use_when: min(unit.damage_taken, hits * target.apl) >= 4
        do:
          heal: >-
            target.apl * (hits if melee else min(hits, round_up(hits * unit.prey / max(damage, 1))))

  Slither Out Of Sight:
    held_by: side
    trigger: activation ends
    who: a unit
    when: unit has Shadowed and not unit has concealed
    cost: {CP: 1}
    limit: once a round
    use_when: enemy.ready > 1 and not unit.ready and not unit.engaged and any(enemies visible)
    do: {give_token: concealed, to: unit}
