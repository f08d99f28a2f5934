format: 1
game: killteam
teams: [Hierotek Circle]

side:
  - Relentless Onslaught
  - Undying Androids
  - Methodical Elimination
  - Command Underlings
  - Cortical Control
  - Dimensional Ambush
  - Living Lightning
  - Reanimated Function

units:
  Chronomancer: [Cryptek]
  Psychomancer: [Cryptek]
  Technomancer: [Cryptek]

rules:
  Accelerate:
    text: {battlescribe: [t4629589], fork: [t7b55bb1]}
  Apprentek Assistance:
    text: {battlescribe: [te37f5b2], fork: [te37f5b2]}
  Augment Weapon:
    text: {battlescribe: [t238c4f0], fork: [tb37e11d]}
  Canoptek Repair:
    text: {battlescribe: [t7d76e53], fork: [tf89c690]}
  Chronometron:
    text: {battlescribe: [t803e840], fork: [ta5bff50]}
  Countertemporal Nanomine:
    text: {battlescribe: [tf0afbd1], fork: [ta2c8dc3]}
  Deathmarked:
    text: {battlescribe: [t215a4c4], fork: [ta3b5fbb]}
  Harbinger of Despair:
    status: partly modelled
    leaves_out: dearer mission actions, and any enemy but the one at whose feet the marker is placed
    text: {battlescribe: [td4fa0e0], fork: [tabc9efa]}
  Interstitial Command:
    text: {battlescribe: [t4382e73, t3f4609f], fork: [t68e2520, tbbf9524]}
  Living Metal:
    text: {battlescribe: [tf5c6c41], fork: [t12ec2d2]}
  Magnify:
    status: partly modelled
    leaves_out: judging the target and its cover from where the friend stands
    text: {battlescribe: [ta28cb75], fork: [tca1d525]}
  Multi-dimensional Vision:
    text: {battlescribe: [tc23f974], fork: [t736003e]}
  Nightmare Shroud:
    text: {battlescribe: [tb869576], fork: [t2dc9d9b]}
  Reanimate:
    gives: [Reanimate, Reanimate surely]
    text: {battlescribe: [t1c6b38e], fork: [tac1fedb]}
  Reanimation Protocols:
    text: {battlescribe: [t607d1e3], fork: [t544698c]}
  Reinforce Metal:
    text: {battlescribe: [t411e75c], fork: [tc87f95a]}
  Scuttler:
    text: {battlescribe: [ta6e7181], fork: [ta6e7181, t43f35f9]}
  Steadfast:
    text: {battlescribe: [ta55ab80], fork: [ta55ab80]}
  Timesplinter:
    status: partly modelled
    leaves_out: that the new place must be visible
    text: {battlescribe: [t9a3a83a], fork: [tbd1340b]}
  Vision of Madness:
    status: not modelled
    text: {battlescribe: [t1cd8883], fork: [tcaa8d69]}
  # Ploys.
  Command Underlings:
    text: {fork: [t8308c3d]}
  Cortical Control:
    text: {fork: [t4ecd54b]}
  Dimensional Ambush:
    status: not modelled
    text: {fork: [t89f7a4d]}
  Living Lightning:
    text: {fork: [t4a26113]}
  Methodical Elimination:
    text: {fork: [t2ba7292]}
  Reanimated Function:
    status: not modelled
    text: {fork: [t6334656]}
  Relentless Onslaught:
    text: {fork: [t4c62054]}
  Undying Androids:
    text: {fork: [t481fcfa]}

abilities:
  Cryptek: {}

  # The fallen are tried in the order of the list, until one rises. Each rises only once.
  # Sources differ on the kill op: here, as in the catalogue, the enemy just loses that kill.
  Reanimation Protocols:
    held_by: side
    trigger: round starts
    who: fallen friends without Reanimated
    roll: d6
    do:
      - {heal: 1, when: roll >= 3 and not any(friends with Just risen)}
      - &cleansed {remove_token: all, when: it.in_reserve}
      - &once {give_token: Reanimated, when: it.in_reserve}
      - &hiding {give_token: concealed, when: it.in_reserve}
      - {give_token: Just risen, when: it.in_reserve, lasts: round}
      - &rising {set_up: within 3 of it, when: it.in_reserve}

  Living Metal:
    trigger: round starts
    when: unit.damage_taken > 0
    do: {heal: d3 + 1}

  # One that had been activated in this turning point comes back expended.
  Reanimate:
    action: 1
    <<: &reanimating
      who: a fallen friend within 6 visible without Reanimated
      when: not unit.engaged
      limit: once an activation
      group: Reanimate
    roll: d6
    do:
      - {heal: 1, when: roll >= 3}
      - *cleansed
      - *once
      - *hiding
      - *rising
      - &spent {ready: false, when: it.wounds_left > 0 and it.activated}
  Reanimate surely:
    action: 2
    <<: *reanimating
    do: [{heal: 1}, *cleansed, *once, *hiding, *rising, *spent]

  Steadfast: {do: {stat: control, becomes: 'max(usual, 3)'}}

  Scuttler:
    do: {cost_of: fall_back, plus: -1}
    also:
      - {trigger: is attacked, do: [{ignore: Seek}, {ignore: Seek Light}]}

  Accelerate:
    action: 1
    who: a friend within 6 visible where it named "Deathmark" or it named "Immortal"
    when: not unit.engaged
    do: {stat: apl, plus: 1, lasts: next activation}

  Deathmarked:
    when: ranged and target has Marked for death
    do: {grant: Seek}
    also:
      - trigger: has attacked
        when: ranged and target.wounds_left > 0
        do: {give_token: Marked for death, to: target, up_to: 1}

  Multi-dimensional Vision:
    action: 1
    when: not unit.engaged
    use_when: >-
      unit.active and unit.did_shoot == 0 and any(enemies where it.exposed and not it.engaged)
      and not any(enemies where it.exposed and not it.engaged and not it.is_obscured)
    do: {give_token: Sighted in, up_to: 1, lasts: until unit activates}
  Sighted in: {trigger: attacks, do: {stat: obscured, becomes: false}}

  Magnify:
    when: >-
      ranged and any(friends visible to target without concealed where it.visible and not it.engaged
      and (it named "Apprentek" if unit has Cryptek else it has Cryptek))
    do: {grant: Ceaseless}

  # A Cryptek reaches further through a Despotek that it can see.
  Interstitial Command:
    action: 1
    who: >-
      another friend without Cryptek where not it named "Apprentek" and not it has Accelerate
      and ((it.visible and it.distance <= 6 + 99 * unit.far_reach)
      or (not unit named "Despotek" and any(friends within 6 of it where it named "Despotek" and it.visible)))
    when: unit.active and not unit.engaged
    do: {free_action: anything, inches: 2, only_once: true}

  # The Crypteks' actions. One that lasts is not taken again while it holds.
  Canoptek Repair:
    action: 1
    who: a friend within 6 + 99 * unit.far_reach visible where it.damage_taken > 0
    when: not unit.engaged
    limit: once a round for the side
    do: {heal: 2d3}

  Reinforce Metal:
    action: 1
    who: &supported a friend within 6 + 99 * unit.far_reach visible
    when: not unit.engaged and not any(friends with Reinforced)
    do: {give_token: Reinforced, lasts: until unit activates}
  Reinforced: {do: {stat: resilience, becomes: 1}}

  # Of the four rules on offer, it always takes these two, for the operative's gun.
  Augment Weapon:
    action: 1
    who: a friend within 6 + 99 * unit.far_reach visible where not it named "Plasmacyte"
    when: not unit.engaged and not any(friends with Augmented)
    do: {give_token: Augmented, lasts: until unit activates}
  Augmented: {when: ranged, do: [{grant: Lethal 5+}, {grant: Rending}]}

  Chronometron:
    action: 1
    who: *supported
    when: not unit.engaged and not any(friends with Time slowed)
    do: {give_token: Time slowed, lasts: until unit activates}
  Time slowed: {trigger: is attacked, when: ranged, do: {stat: attacks, plus: -1}}

  Countertemporal Nanomine:
    action: 1
    who: an enemy visible
    when: not unit.engaged and not any(friends with Slowing time)
    do: [{place: Nanomine}, {give_token: Slowing time, to: unit, lasts: until unit activates}]
  Slowing time: {who: enemies within 4 of Nanomine, do: {stat: move, plus: -2}}

  Timesplinter:
    action: 1
    who: another friend within 5 + 99 * unit.far_reach visible where not it.ready
    when: round > 1 and not unit.engaged
    limit: once a round for the side
    do: {set_up: within 5 of unit}

  Harbinger of Despair:
    action: 1
    who: an enemy visible where it.at_marker
    when: not unit.engaged and not any(enemies with Despairing)
    do: [{place: Despair}, {give_token: Despairing, lasts: until unit activates}]
    also:
      - who: enemies within 2 of Despair with Despairing
        do: [{stat: control, plus: -1}, {cost_of: pick_up_marker, plus: 1}]

  Nightmare Shroud:
    action: 1
    when: not unit.engaged and any(enemies within 9) and not any(friends with Shrouded)
    do: {give_token: Shrouded, lasts: until unit activates}
  Shrouded:
    trigger: attacks
    who: enemies within 4
    do:
      - {ignore: Balanced}
      - {ignore: Ceaseless}
      - {ignore: Relentless}
      - {ignore: Lethal}
      - {ignore: Rending}
      - {ignore: Severe}
      - {stat: rerolls, plus: -12}
      - {stat: promotions, plus: -12}

  # It learns its Cryptek's actions, and takes one of them in a turning point.
  Apprentek Assistance:
    trigger: activation starts
    who: unit
    when: not unit has Interstitial Command
    do:
      - {give_token: Interstitial Command}
      - &technomancer
        give_token: Canoptek Repair
        when: any(friends where it named "Technomancer") or any(fallen friends where it named "Technomancer")
      - {<<: *technomancer, give_token: Reinforce Metal}
      - {<<: *technomancer, give_token: Augment Weapon}
      - &chronomancer
        give_token: Chronometron
        when: any(friends where it named "Chronomancer") or any(fallen friends where it named "Chronomancer")
      - {<<: *chronomancer, give_token: Countertemporal Nanomine}
      - {<<: *chronomancer, give_token: Timesplinter}
      - &psychomancer
        give_token: Harbinger of Despair
        when: any(friends where it named "Psychomancer") or any(fallen friends where it named "Psychomancer")
      - {<<: *psychomancer, give_token: Nightmare Shroud}
    also:
      - when: >-
          unit.did_interstitial_command + unit.did_canoptek_repair + unit.did_reinforce_metal
          + unit.did_augment_weapon + unit.did_chronometron + unit.did_countertemporal_nanomine
          + unit.did_timesplinter + unit.did_harbinger_of_despair + unit.did_nightmare_shroud > 0
        do:
          forbid:
            - Interstitial Command
            - Canoptek Repair
            - Reinforce Metal
            - Augment Weapon
            - Chronometron
            - Countertemporal Nanomine
            - Timesplinter
            - Harbinger of Despair
            - Nightmare Shroud

  Relentless Onslaught:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: 2 * count(friends where any(enemies within 11 of it)) >= side.units
    lasts: round
    do: {grant: Balanced, to: friends, only_while: ranged and distance <= 8}

  Undying Androids:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1
    lasts: round
    do: {stat: sure_saves, plus: 1, to: friends, only_while: not cover or weapon has Saturate}

  Methodical Elimination:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: count(friends where any(enemies within 3 of it)) >= min(3, side.units)
    do: {give_token: Methodical, to: friends, lasts: round}
  Methodical:
    when: melee
    do:
      - {grant: Accurate 1}
      - {grant: Accurate 2, when: retaliating or (unit.active and unit.inches_moved <= unit.move)}

  Command Underlings:
    held_by: side
    trigger: round starts
    who: a friend where it has Cryptek or it named "Apprentek"
    cost: {CP: 1}
    use_when: round == 1
    do:
      free_action: dash
      to: other friends within (6 if it has Cryptek else 3) of it visible without Cryptek

  # It is worth a point when the only friends who need mending are too far away.
  Cortical Control:
    held_by: side
    trigger: activation starts
    when: unit has Cryptek or unit named "Apprentek"
    cost: {CP: 1}
    limit: once a round
    use_when: >-
      unit has Canoptek Repair and not unit.engaged and any(friends visible where it.injured)
      and not any(friends within 6 visible where it.damage_taken > 0)
    do: {give_token: Far reach, lasts: activation}
  Far reach:
    trigger:
      - after Interstitial Command
      - after Canoptek Repair
      - after Reinforce Metal
      - after Augment Weapon
      - after Chronometron
      - after Timesplinter
    do: {remove_token: Far reach}

  Living Lightning:
    held_by: side
    trigger: is targeted
    who: an enemy
    when: weapon named "tesla carbine" and attacker named "Immortal"
    cost: {CP: 1}
    limit: once a round
    use_when: any(other enemies within 2 of it visible) and not any(friends within 2 of it)
    do: [{grant: Blast 2", to: attacker}, {stat: devastating_within, becomes: 0, to: attacker}]
    lasts: next attack
