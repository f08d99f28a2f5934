format: 1
game: killteam
teams: [Plague Marines]

side:
  - Contagion
  - Lumbering Death
  - Nurglings
  - Cloud of Flies
  - Curse of Rot
  - Poisonous Demise
  - Sickening Resilience
  - Virulent Poison

rules:
  Astartes:
    status: modelled
    text: {battlescribe: [te39fe2a], fork: [tfbffde9], killteamjson: [tc076a48]}
  Disgustingly Resilient:
    text: {battlescribe: [t90061ba], fork: [t90061ba], killteamjson: [t90061ba]}
  Flail:
    text: {battlescribe: [t33cda5e], fork: [t9c97e23], killteamjson: [t6c7ae6a]}
  Grandfather's Blessing:
    text: {battlescribe: [t14849cb], fork: [t14849cb], killteamjson: [tf87bd61]}
  Grenadier:
    status: partly modelled
    leaves_out: any grenade that its card does not list, and the better Hit and Toxic unless the card shows them
    gives: []
    text: {battlescribe: [t58964b2], fork: [t58964b2], killteamjson: [t58964b2]}
  Icon of Contagion:
    text: {battlescribe: [t6182688], fork: [t6182688], killteamjson: [tf38a794]}
  Poison:
    text: {battlescribe: [tcb7a207], fork: [td9413a6], killteamjson: [ta833c45]}
  Poisonous Miasma:
    text: {battlescribe: [t9c6aa8a], fork: [t2ecba9a], killteamjson: [t2ecba9a]}
  Putrescent Vitality:
    text: {battlescribe: [t224cecd], fork: [t7c6c9df], killteamjson: [t4cbd6d9]}
  Repulsive Fortitude:
    text: {battlescribe: [t18090fa], fork: [t18090fa], killteamjson: [t18090fa]}
  Toxic:
    text: {battlescribe: [t3221788], fork: [t3221788], killteamjson: [t3221788]}
  # Ploys.
  Cloud of Flies:
    text: {fork: [tc189232], killteamjson: [t4ced4bc]}
  Contagion:
    text: {fork: [t9cbf56f], killteamjson: [tca6b2ad]}
  Curse of Rot:
    status: not modelled
    text: {fork: [tae81d6c], killteamjson: [tae81d6c]}
  Lumbering Death:
    text: {fork: [te6ee47a], killteamjson: [te6ee47a]}
  Nurglings:
    text: {fork: [t48f5cf4], killteamjson: [t48f5cf4]}
  Poisonous Demise:
    text: {fork: [tbaab43b], killteamjson: [t1d1485c]}
  Sickening Resilience:
    text: {fork: [t74bade3], killteamjson: [t74bade3]}
  Virulent Poison:
    text: {fork: [tda1c8a4], killteamjson: [t9532923]}

abilities:
  # One of two shots must be with a bolt weapon or a psychic one, and no psychic weapon fires twice.
  Astartes:
    do:
      - {allow: shoot, times: 2, when: unit.did_fight < 2}
      - {allow: fight, times: 2, when: unit.did_shoot < 2}
      - forbid: shoot
        when: >-
          (unit has Fired no bolt and not (weapon named "bolt" or weapon has Psychic))
          or (weapon has Psychic and unit.spells_cast == (1 if weapon named "wind" else 2))
      - {stat: counteracts_concealed, becomes: true}
    also:
      - trigger: has attacked
        when: ranged and unit.active and not (weapon named "bolt" or weapon has Psychic)
        do: {give_token: Fired no bolt, up_to: 1, lasts: activation}
      # The number of tokens says which of the team's two psychic guns it was.
      - trigger: has attacked
        when: ranged and unit.active and weapon has Psychic and not unit has Spells cast
        do: {give_token: Spells cast, amount: 1 if weapon named "wind" else 2, lasts: activation}

  Disgustingly Resilient: {do: {stat: resilience, becomes: 'min(usual, 4)'}}
  Repulsive Fortitude: {do: {stat: critical_save, becomes: 5}}

  Poison:
    trigger: deals damage
    when: not target.friendly and not target has Poisoned
    do: {give_token: Poisoned, to: target}
  Poisoned: {trigger: activation starts, drawback: true, do: {damage: 1}}
  Toxic:
    when: target has Poisoned and not target.friendly
    do: [{stat: normal_damage, plus: 1}, {stat: crit_damage, plus: 1}]

  # The tokens count the wounds on offer this turning point. Any beyond the most are not regained.
  Grandfather's Blessing:
    numbers: {most: 3}
    trigger: takes damage
    who: an enemy within 7 with Poisoned
    when: unit.damage_taken > 0 and unit.blessings < most
    do:
      - {give_token: Blessings, to: unit, amount: 'min(damage, unit.damage_taken)', lasts: round}
      - {heal: 'min(damage, unit.damage_taken) - max(unit.blessings - most, 0)', to: unit}

  Poisonous Miasma:
    action: 1
    who: an enemy visible where it.distance <= 7 or it.exposed
    when: not unit.engaged
    do: [{damage: 3, when: it has Poisoned}, {give_token: Poisoned, up_to: 1}]

  # Two dice heal 7 if they add up to it, and else the higher one. The roll is their 36 cases.
  Putrescent Vitality:
    action: 1
    who: a friend within 3 visible where it.damage_taken > 0
    when: not unit.engaged
    limit: once a round
    roll: d36
    do:
      heal: >-
        1 + (1 if roll > 1) + (1 if roll > 4) + (1 if roll > 9)
        + (1 if roll > 14) + (1 if roll > 21) + (1 if roll > 30)

  Flail:
    action: 1
    loud: true
    who: other units within 2 visible
    when: unit.did_fight < 2 or not unit.active
    roll: d3
    do:
      - {damage: roll + 2}
      - {give_token: Poisoned, up_to: 1, when: roll == 3 and not it.friendly}
    also:
      - {when: unit.active and unit.did_flail > 0 and unit.did_fight > 0, do: {forbid: fight}}

  Icon of Contagion: {}
  Contagion:
    held_by: side
    trigger: round starts
    cost: {CP: 0 if any(friends where it.in_enemy_half and it has Icon of Contagion) else 1}
    use_when: >-
      any(friends where it.in_enemy_half and it has Icon of Contagion)
      or count(enemies where any(friends within 4 of it with Icon Bearer)
      or (it has Poisoned and any(friends within 4 of it))) >= 2
    do: {give_token: Contagious, to: friends, lasts: round}
  Contagious:
    who: enemies within 3 visible where not it.injured and (it has Poisoned or unit has Icon Bearer)
    do: [{stat: move, plus: -2}, {stat: hit, plus: 1}]

  Lumbering Death:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1
    lasts: round
    do:
      grant: Ceaseless
      to: friends
      only_while: retaliating or (unit.active and unit.inches_moved <= 3)

  Nurglings:
    held_by: side
    trigger: round starts
    who: an enemy where any(friends within (7 if it has Poisoned else 3) of it)
    cost: {CP: 1}
    use_when: CP > 1
    do: {stat: apl, plus: -1, lasts: next activation}

  # The cloud goes on one who holds a marker, since that one is likely to stay in it.
  Cloud of Flies:
    held_by: side
    trigger: round starts
    who: a friend where it.at_marker and not any(enemies within 6 of it)
    cost: {CP: 1}
    use_when: CP > 1
    do: {place: Flies, lasts: round}
    also:
      - trigger: is attacked
        when: distance > 3 and unit.distance_to_flies <= 0
        do: {stat: obscured, becomes: true}

  Poisonous Demise:
    held_by: side
    trigger: falls
    cost: {CP: 1}
    limit: once a round
    use_when: >-
      count(enemies within 3 visible where it.wounds_left > 0) >= 2
      or any(enemies within 3 visible with Poisoned where it.wounds_left == 1)
    do:
      - {damage: 1, to: enemies within 3 visible with Poisoned}
      - {give_token: Poisoned, up_to: 1, to: enemies within 3 visible}

  Sickening Resilience:
    held_by: side
    trigger: is attacked
    cost: {CP: 1}
    limit: once a round
    use_when: weapon.normal_damage >= 4
    do: {stat: resilience, becomes: 1, lasts: activation}

  # It is used just before an attack with a Toxic weapon, or with points to spare.
  Virulent Poison:
    held_by: side
    trigger: is targeted
    who: an enemy without Poisoned
    when: attacker.friendly and distance <= 7
    cost: {CP: 1}
    limit: once a round
    use_when: weapon has Toxic or CP > 2
    do: {give_token: Poisoned}
