format: 1
game: killteam
teams: [Fellgor Ravagers]

side:
  - Reckless Determination
  - Ambush
  - Pelting Firepower
  - Ruthless Rampage
  - Bloodsense
  - Wild Rage
  - Animalistic Fury
  - Violent Temperament

rules:
  Ambush:
    text: {fork: [t18e7e0c]}
  Animalistic Fury:
    status: partly modelled
    leaves_out: its place in the fight. The extra wound lands after the last die
    text: {fork: [t642ceb2]}
  Apoplectic Rejuvenation:
    text: {battlescribe: [t5a51739], fork: [t6635d57]}
  Berserker:
    text: {battlescribe: [tcc39083], fork: [tcc39083]}
  Blade Whirl:
    status: partly modelled
    leaves_out: the early block in a fight that it starts
    text: {battlescribe: [t24379fb], fork: [t24379fb]}
  Bloodsense:
    text: {fork: [t07ea828]}
  Call the Attack:
    text: {battlescribe: [tfd39725], fork: [tfd39725]}
  Champion:
    text: {battlescribe: [t2119827], fork: [t2119827]}
  Cleaver Flurry:
    status: not modelled
    text: {battlescribe: [t99be748], fork: [t5a432cb]}
  Frenzy:
    text: {battlescribe: [tfda30be], fork: [t0a64b8e]}
  Gong Knell:
    text: {battlescribe: [t9950cf5], fork: [tae9dc9f]}
  Headtaker:
    text: {battlescribe: [t2e60777], fork: [t2e60777]}
  Icon Bearer:
    text: {battlescribe: [t045a8b6], fork: [t045a8b6]}
  Incite Fury:
    text: {battlescribe: [t0944e8a], fork: [t3965db3]}
  Mantle of Darkness:
    text: {battlescribe: [teaaa0bb], fork: [t18be605]}
  Pelting Firepower:
    text: {fork: [tea006d5]}
  Pox Bomb:
    text: {battlescribe: [t57d9bb5], fork: [t57d9bb5]}
  Reckless Determination:
    text: {fork: [tdc18a63]}
  Ruthless Rampage:
    text: {fork: [t1d14482]}
  Sagacious:
    text: {battlescribe: [tea36dff], fork: [tea36dff]}
  Savage:
    text: {battlescribe: [t96307ad], fork: [t96307ad]}
  Sweeping Blow:
    text: {battlescribe: [t07ade09], fork: [t1a16a88]}
  Tactual Hunter:
    status: not modelled
    text: {battlescribe: [t07664cc], fork: [t07664cc]}
  Toxic Blessings:
    text: {battlescribe: [t983cbaf], fork: [t983cbaf]}
  Uncompromising Attack:
    status: partly modelled
    leaves_out: the choice to shoot before it fights
    text: {battlescribe: [t7e059e0], fork: [t025778e]}
  Vicious Blows:
    text: {battlescribe: [t3597559], fork: [t3597559]}
  Violent Temperament:
    status: not modelled
    text: {fork: [t273e5a1]}
  War Gong:
    text: {battlescribe: [tb8a1dfc], fork: [tb8a1dfc]}
  Warrior Frenzy:
    text: {battlescribe: [ta520108], fork: [ta520108]}
  Whip Control:
    text: {battlescribe: [t958ce36], fork: [t958ce36]}
  Wild Rage:
    text: {fork: [tc3ad9cc]}

abilities:
  # A frenzied operative keeps 2 wounds, which only the blows that can finish it take away.
  Frenzy:
    trigger: would fall
    limit: once a battle
    do: [{heal: 2}, {give_token: Frenzied}, {remove_token: concealed}]

  Frenzied:
    drawback: true
    do:
      - {forbid: [mission actions, pick_up_marker, hiding]}
      - {stat: control, becomes: 1, when: not unit has Icon Bearer}
      - {stat: injured, becomes: true, when: not unit has Warrior Frenzy}
    also:
      - trigger: is attacked
        do:
          - {stat: normal_damage, becomes: 0, when: ranged}
          - {stat: normal_damage, becomes: 1, when: melee}
          - {stat: crit_damage, becomes: 2}
          - stat: crit_damage
            becomes: 0
            when: ranged and any(friends within 3 with War Gong without Frenzied)
          - {ignore: Devastating}
      - trigger: was attacked
        when: damage > 0
        do: {give_token: Struck, up_to: 1}
      - trigger: takes damage
        do:
          - {heal: damage, when: not unit has Struck and not unit has Spent}
          - {remove_token: Struck}
      - trigger: [activation ends, has counteracted, battle ends]
        do: [{give_token: Spent}, {remove: true}]

  Warrior Frenzy:
    when: unit has Frenzied
    do: {stat: injured, becomes: false}

  Call the Attack:
    trigger: round starts
    who: a friend within 6 visible
    when: not unit has Frenzied
    do: {free_action: dash, to: friends within 2 of it visible}

  War Gong:
    trigger: is attacked
    who: a friend within 3
    when: not unit has Frenzied and weapon.crit_damage > weapon.normal_damage
    do: {stat: crit_damage, plus: weapon.normal_damage - weapon.crit_damage}

  Gong Knell:
    action: 1
    when: not unit has Frenzied
    do: {give_token: Knell, up_to: 1, lasts: until unit activates}
    also:
      - trigger: is attacked
        when: ranged and unit has Knell
        do: [{stat: save, plus: -1}, {ignore: Piercing}, {ignore: Piercing Crits}]

  Blade Whirl:
    when: not unit has Frenzied
    do: {stat: quick_block, plus: 1}

  Sagacious:
    trigger: activation ends
    when: not unit has concealed and not unit has Frenzied and not unit.engaged
    do: {give_token: concealed}

  Uncompromising Attack:
    action: 1
    when: unit.engaged and unit.did_fight + unit.did_shoot == 0 and not unit has Frenzied
    do:
      - {free_action: fight}
      - {free_action: shoot}
      - {give_token: Committed, lasts: activation}
    also:
      - when: unit has Committed
        do:
          - {allow: shoot, despite: engaged}
          - {allow: shoot, despite: friends in the melee, when: unit.engaged}
          - {forbid: fight, when: unit.did_fight > 0}
          - {forbid: shoot, when: unit.did_shoot > 0}

  Champion:
    do: {allow: fight, times: 2}

  Headtaker:
    trigger: kills
    roll: d3
    do:
      - {heal: roll, when: not unit has Frenzied and unit.wounds_left > 0}
      - {give_token: Heads, amount: roll}
    also:
      - when: unit has Heads
        do: {stat: crit_damage, plus: 'max(0, min(unit.heads, 8 - weapon.crit_damage))'}

  Whip Control:
    who: enemies within 3 visible
    when: count(enemies touching) <= (1 if it.distance <= 1)
    do:
      - {stat: attacks, becomes: 'max(usual - 1, min(usual, 1))', when: melee}
      - {cost_of: fall_back, plus: 1}

  Incite Fury:
    action: 1
    who: another friend within 3 visible where not (it named "Shaman" or it named "Ironhorn")
    when: not unit.engaged and not unit has Frenzied
    do: {stat: apl, plus: 1, lasts: next activation}

  Berserker:
    drawback: true
    do: [{forbid: shoot}, {cost_of: [mission actions, pick_up_marker], plus: 1}]

  Savage:
    trigger: after fight
    when: unit.active
    limit: once an activation
    do: {free_action: fight}

  Apoplectic Rejuvenation:
    action: 1
    who: a friend within 6 visible without Frenzied where it.damage_taken > 0
    when: not unit.engaged and not unit has Frenzied
    do: {heal: 6 if it has Blooded else 2d3}
    also:
      - {trigger: kills, who: a friend, when: melee, do: {give_token: Blooded, up_to: 1}}

  Mantle of Darkness:
    action: 1
    when: not unit.engaged and not unit has Frenzied
    do: {give_token: Mantle, up_to: 1, lasts: until unit activates}
    also:
      - who: friends within 3
        when: unit has Mantle and it has concealed and cover
        do: {protect_from: shots}

  Pox Bomb:
    action: 1
    who: an enemy within 6 visible
    when: not unit.engaged and not unit has Frenzied
    do:
      - {give_token: Pox, amount: d6, to: units within 1 of it}
      - {give_token: stunned, up_to: 1, to: units within 1 of it where it.pox >= 3}
      - {damage: round_up(it.pox / 2), to: enemies within 1 of it where it.pox >= 3}
      - {remove_token: Pox, amount: all, to: units with Pox}

  Toxic Blessings:
    trigger: is attacked
    do:
      - {ignore: Shock}
      - {ignore: Stun}
      - {stat: resilience, becomes: 5}
      - {stat: resists_critical, becomes: 0}
    also:
      - do: {stat: most_apl_lost, becomes: 0}

  Sweeping Blow:
    action: 1
    who: other units within 2 visible
    loud: true
    do: {damage: d3 + 1}

  Vicious Blows:
    when: not retaliating
    do: {grant: Ceaseless}

  Reckless Determination:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1 and round < last_round
    lasts: round
    do:
      stat: sure_saves
      plus: 1
      to: friends
      only_while: not unit.ready and not unit.active and (not cover or weapon has Saturate)

  Ambush:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1 and 2 * count(friends with concealed) >= side.units
    do: {give_token: In wait, to: friends, lasts: round}
    also:
      - trigger: activation starts
        when: unit has In wait and unit has concealed and not unit has Frenzied
        do: {give_token: Ambushing, lasts: activation}
      - when: melee and not retaliating and unit has Ambushing and not unit has concealed
        do: {stat: promotions, plus: 1}

  # An operative's own earlier shot does not count, so each target has a number for it to remember.
  Pelting Firepower:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: CP > 2 and round > 1
    do: {give_token: Pelting, to: friends, lasts: round}
    also:
      - trigger: has attacked
        when: ranged and unit has Pelting
        lasts: round
        do:
          - give_token: Number
            to: target
            amount: count(enemies with Number) + enemy.units_lost + 1
            when: not target has Number
          - {give_token: Pelted, to: target, when: unit.quarry != target.number}
          - {give_token: Quarry, amount: target.number, when: not unit has Quarry}
      - trigger: attacks
        when: ranged and unit has Pelting
        do:
          - {grant: Ceaseless, when: target.pelted == (2 if unit.quarry == target.number else 1)}
          - {grant: Relentless, when: target.pelted > (2 if unit.quarry == target.number else 1)}

  Ruthless Rampage:
    held_by: side
    trigger: after fight
    when: unit.active and not unit.engaged and any(enemies within 4)
    cost: {CP: 1}
    limit: once a round
    do: {free_action: charge, inches: 3}

  Bloodsense:
    held_by: side
    trigger: kills
    when: unit.active and distance <= 1 and any(friends within 3 of target visible where it.ready)
    cost: {CP: 1}
    limit: once a round
    do: {activate_next: true, to: a friend within 3 of target visible where it.ready}

  Wild Rage:
    held_by: side
    trigger: activation starts
    cost: {CP: 1}
    limit: once a round
    use_when: not any(enemies within unit.move + 3) and any(enemies within unit.move + 4)
    do: {stat: move, plus: 1, lasts: activation}

  Animalistic Fury:
    held_by: side
    trigger: deals damage
    when: melee and critical_hits > 0 and target.wounds_left > 0
    cost: {CP: 1}
    limit: once a round
    use_when: CP > 1 or target.wounds_left == 1
    do: {damage: 1, to: target}
