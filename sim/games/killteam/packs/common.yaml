format: 1
game: killteam
description: Rules that any team may have, universal equipment, and the crit ops.

# A side gets these if its team has a pack.
side: [Command points, Command Re-roll]

choices:
  equipment:
    pick: 4
    options: [Ammo Cache, Smoke Grenades, Stun Grenades]

rules:
  Command Re-roll:
    status: partly modelled
    leaves_out: waiting to see the dice. A side pays before it rolls, and only once for a roll
  Ammo Cache:
    status: partly modelled
    leaves_out: the choice of its place. It starts at the feet of one operative, and cannot be contested
  Smoke Grenades:
    status: partly modelled
    leaves_out: a second cloud at once, and its early end. It lands on a friend, and lasts the turning point
  Astartes:
    status: partly modelled
    leaves_out: any limit of the team's own on a second shot
  Camo Cloak:
    text: {battlescribe: [tc245862], fork: [t3f8b59f]}
  Concealed Position:
    restricts: true
    also_called: [Wr Shared Concealed]
    text: {battlescribe: [tadda3ac]}
  Icon Bearer:
    text: {battlescribe: [t7c72dfd], fork: [t7c72dfd], killteamjson: [t7c72dfd]}
  Medic!:
    text: {battlescribe: [t0f0c02d], fork: [td04e2cf]}
  Medikit:
    text: {battlescribe: [ta3ff479], fork: [tbb93406]}
  Transhuman Physiology:
    text: {fork: [t0414136]}

pools:
  CP: {}

abilities:
  # Everyone gains 1 a turning point. After the first, the side without the initiative gains 2.
  Command points:
    held_by: side
    numbers: {start: 2}
    trigger: round starts
    do: {gain: CP, amount: (start + 1) if round == 1 else (1 if side.went_first else 2)}

  # A team's own ploys do more, so it takes only the points that they can spare.
  Command Re-roll:
    held_by: side
    numbers: {saved: 2}
    trigger: attacks
    cost: {CP: 1}
    use_when: CP > saved or round == last_round
    do: {stat: rerolls, plus: 1}
    also:
      - trigger: is attacked
        when: ranged
        cost: {CP: 1}
        use_when: CP > saved or round == last_round
        do: {stat: defence_rerolls, plus: 1}

  Transhuman Physiology:
    held_by: side
    trigger: is attacked
    when: ranged
    cost: {CP: 1}
    limit: once a round
    do: {stat: save_promotions, plus: 1}

  # Two shots or two fights, but not two of each.
  Two attacks:
    do:
      - {allow: shoot, times: 2, when: unit.did_fight < 2}
      - {allow: fight, times: 2, when: unit.did_shoot < 2}

  Always counteracts:
    do: {stat: counteracts_concealed, becomes: true}

  # One of two shots must be with a bolt weapon.
  Astartes:
    do:
      - {allow: shoot, times: 2, when: unit.did_fight < 2}
      - {allow: fight, times: 2, when: unit.did_shoot < 2}
      - {forbid: shoot, when: unit has Needs a bolt and not weapon named "bolt"}
      - {stat: counteracts_concealed, becomes: true}
    also:
      - trigger: has attacked
        when: ranged and not weapon named "bolt"
        do: {give_token: Needs a bolt, up_to: 1, lasts: activation}

  Camo Cloak:
    trigger: is attacked
    when: ranged
    do: [{ignore: Saturate}, {stat: cover_saves, plus: 1}]

  # The profile is only for the operative's first shot of the battle.
  Concealed Position:
    drawback: true
    do: {forbid: shoot, when: weapon has Concealed Position and unit has Has shot}
    also:
      - trigger: after shoot
        do: {give_token: Has shot, up_to: 1}

  # The kill op leaves it out of the team's size, and of its losses.
  Expendable:
    do: {stat: expendable, becomes: true}

  # A ploy that many teams have, each under its own name.
  Ignore a hit:
    held_by: side
    trigger: is attacked
    cost: {CP: 1}
    limit: once a round
    spent_if: ignored > 0
    do: {stat: ignored_hits, plus: 1}

  Icon Bearer:
    do: {stat: control, plus: 1}

  # The patient lives on 1 wound and dashes to the medic. Both lose an action.
  Medic!:
    trigger: would fall
    who: another friend within 3 visible where not it.engaged
    when: not unit.engaged and unit.wounds_left > 0 and not unit has Under fire
    limit: once a round
    do:
      - {heal: 1}
      - {set_up: within 1 of unit}
      - {give_token: Treated, lasts: round}
      - {forbid: anything, when: it.active, lasts: activation}
      - {stat: apl, plus: -1, lasts: next activation}
      - {stat: apl, plus: -1, to: unit, lasts: next activation}
    also:
      - trigger: is attacked
        when: ranged
        do: {give_token: Under fire, up_to: 1, lasts: activation}

  Medikit:
    action: 1
    who: a friend within 1 visible without Treated where it.damage_taken > 0
    when: not unit.engaged
    do: {heal: 2d3}

  Ammo Cache:
    held_by: side
    action: 1
    when: unit.distance_to_cache <= 1 and not unit.engaged
    limit: once a round
    do: {give_token: Resupplied, lasts: round}
    also:
      - trigger: battle starts
        who: a friend
        do: {place: Cache}
      - trigger: attacks
        when: ranged and unit has Resupplied
        do: {stat: rerolls, plus: 1}

  Smoke Grenades:
    held_by: side
    action: 1
    who: a friend within 6 visible
    when: not unit.engaged
    limit: twice a battle
    do: {place: Smoke, lasts: round}
    also:
      - trigger: is attacked
        when: ranged and distance > 2 and unit.distance_to_smoke <= 0
        do:
          - {stat: obscured, becomes: true}
          - {stat: piercing, becomes: 'min(usual, 1)'}
          - {stat: piercing_crits, becomes: 'min(usual, 1)'}
      - trigger: attacks
        when: ranged and distance > 2 and unit.distance_to_smoke <= 0
        do: {stat: obscured, becomes: true}

  Stun Grenades:
    held_by: side
    action: 1
    who: an enemy within 6 visible
    when: not unit.engaged
    limit: twice a battle
    do: {give_token: stunned, up_to: 1, to: units within 1 of it, when: d6 >= 3}

# The crit ops. Each gives at most 6 VP, and is scored beside the kill op.
missions:
  secure op:
    includes: kill
    most: 6
    abilities:
      Secure:
        held_by: every unit
        action: 1
        who: a marker in reach where it.controlled and not it.claimed
        when: round > 1 and not unit.engaged
        do: {claim: true}
      Markers secured:
        trigger: round ends
        when: round > 1
        do: {score: (1 if side.claims > 0) + (1 if side.claims > enemy.claims)}
        shows: {secured: side.claims}

  # A claim records who looted a marker. A third haul in a turning point only denies the enemy.
  loot:
    includes: kill
    most: 6
    abilities:
      Loot:
        held_by: every unit
        action: 1
        who: a marker in reach without Looted where it.controlled
        when: round > 1 and not unit.engaged
        do:
          - {score: 1, when: count(markers with Looted where it.claimed) < 2}
          - {give_token: Looted, lasts: round}
          - {claim: true}

  transmission:
    includes: kill
    most: 6
    abilities:
      Initiate Transmission:
        held_by: every unit
        action: 1
        who: a marker in reach without Transmitting where it.controlled
        when: round > 1 and not unit.engaged
        do: {give_token: Transmitting, lasts: round}
      Transmission:
        trigger: round ends
        when: round > 1
        do:
          score: >-
            (1 if any(markers with Transmitting where it.controlled))
            + (1 if count(markers with Transmitting where it.controlled)
            > count(markers with Transmitting where it.enemy_controlled))
        shows: {held: count(markers with Transmitting where it.controlled)}

  # The marker with the orb scores for nobody. From the centre, a side sends it to the enemy's.
  orb:
    includes: kill
    most: 6
    abilities:
      Move Orb:
        held_by: every unit
        action: 1
        who: a marker in reach with Orb where it.controlled and it.central
        when: round > 1 and not unit.engaged
        do:
          - {remove_token: Orb}
          - {give_token: Orb, to: a marker where not it.central and not it.in_own_half}
        also:
          - action: 1
            who: a marker in reach with Orb where it.controlled and not it.central
            when: round > 1 and not unit.engaged
            do:
              - {remove_token: Orb}
              - {give_token: Orb, to: a marker where it.central}
      The orb is placed:
        held_by: attacker
        trigger: battle starts
        who: a marker where it.central
        do: {give_token: Orb}
      Markers without the orb:
        trigger: round ends
        when: round > 1
        do: {score: count(markers without Orb where it.controlled)}
        shows: {held: count(markers without Orb where it.controlled)}

  energy cells:
    includes: kill
    most: 6
    loose_markers: true
    abilities:
      Cells come loose slowly:
        held_by: every unit
        do:
          - {forbid: pick_up_marker, when: round == 1}
          - {cost_of: pick_up_marker, plus: 'max(4 - round, 0)'}
      Cells held:
        trigger: round ends
        when: round > 1
        do: {score: 1 if side.markers + side.carried > enemy.markers + enemy.carried}
        shows: {held: side.markers + side.carried}
      Cells carried off:
        trigger: battle ends
        do: {score: side.carried}
        shows: {carried: side.carried}

  download:
    includes: kill
    most: 6
    abilities:
      Download:
        held_by: every unit
        action: 1
        who: a marker in reach without Downloaded where it.controlled and (it.central or not it.in_own_half)
        when: round > 2 and not unit.engaged
        do: [{give_token: Downloaded}, {score: 1 if round == 3 else 2}]
      Markers not downloaded:
        trigger: round ends
        when: round > 1
        do:
          score: >-
            1 if count(markers without Downloaded where it.controlled)
            > count(markers without Downloaded where it.enemy_controlled)
        shows: {held: count(markers without Downloaded where it.controlled)}

  # A claim records who compiled at a marker.
  data:
    includes: kill
    most: 6
    abilities:
      Compile Data:
        held_by: every unit
        action: 1
        who: a marker in reach without Compiled where it.controlled
        when: round > 1 and not unit.engaged
        do: [{give_token: Data}, {give_token: Compiled, lasts: round}, {claim: true}]
      Send Data:
        held_by: every unit
        action: 1
        who: a marker in reach with Data where it.controlled
        when: round > 3 and not unit.engaged
        do: [{score: it.data}, {remove_token: Data, amount: all}]
      More data compiled:
        trigger: round ends
        when: round == 2 or round == 3
        do:
          score: >-
            1 if count(markers with Compiled where it.claimed)
            > count(markers with Compiled where it.enemy_claimed)
        shows: {compiled: count(markers with Compiled where it.claimed)}
