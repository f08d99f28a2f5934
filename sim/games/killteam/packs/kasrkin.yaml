format: 1
game: killteam
teams: [Kasrkin]

side:
  - Elimination Pattern
  - Clearance Sweep
  - Engage from Cover
  - Relocate
  - Cover Retreat
  - Give No Ground
  - Neutralise Target
  - Seize the Initiative

# The team may pick afresh each turning point. Here it keeps to its picks.
choices:
  skill:
    options:
      Light 'Em Up: Drilled to shoot
      Strike Fast: Drilled to move
      Ice in Your Veins: Drilled to endure
      For Cadia!: Drilled to fight
    default: Light 'Em Up
  second_skill:
    options:
      Light 'Em Up: Led to shoot
      Strike Fast: Led to move
      Ice in Your Veins: Led to endure
      For Cadia!: Led to fight
    default: Ice in Your Veins
    differs_from: skill
  commanded_skill:
    options:
      Light 'Em Up: Order to shoot
      Strike Fast: Order to move
      Ice in Your Veins: Order to endure
      For Cadia!: Order to fight
    default: For Cadia!

rules:
  Adaptive Equipment:
    status: partly modelled
    leaves_out: the smoke grenade
    text: {battlescribe: [ta011b7c], fork: [t38c88a3]}
  Auspex Scan:
    text: {battlescribe: [t2738ac8], fork: [t0a7967e]}
  Battle Comms:
    text: {battlescribe: [tc0240ac], fork: [t8ba0e58]}
  Blast Padding:
    text: {battlescribe: [tc57d510]}
  Medikit:
    text: {battlescribe: [t43168a7], fork: [t99aa5b5]}
  Melta Mine:
    status: partly modelled
    leaves_out: picking the mine up again, and dropping it as the carrier falls
    text: {battlescribe: [tf3b6d21], fork: [tf3b6d21]}
  Proximity Mine:
    status: partly modelled
    leaves_out: a move that only passes by the mine
    text: {battlescribe: [t55afb88], fork: [td30be43]}
  Rapid Fire:
    text: {battlescribe: [t3ef9e8d], fork: [t3ef9e8d]}
  Reconnoitre Killzone:
    text: {battlescribe: [t406baa7], fork: [t406baa7]}
  Skill at Arms:  # it plays through the side's choices
    gives: []
    text: {battlescribe: [tec61a04], fork: [t17e16ca]}
  Tactical Command:
    status: partly modelled
    leaves_out: moving the marker of Clearance Sweep
    text: {battlescribe: [t8eb35e8], fork: [tc26421c]}
  Veteran Leadership:
    text: {battlescribe: [tde62609], fork: [t955ddc5]}
  # Ploys.
  Clearance Sweep:
    text: {fork: [t99df2af]}
  Cover Retreat:
    gives: [Cover Retreat, Watching over]
    text: {fork: [tda3e28a]}
  Elimination Pattern:
    text: {fork: [t8fd4156]}
  Engage from Cover:
    text: {fork: [t5db2c15]}
  Give No Ground:
    status: partly modelled
    leaves_out: its use during an activation
    text: {fork: [t684c030]}
  Neutralise Target:
    text: {fork: [t9140fd6]}
  Relocate:
    text: {fork: [t3bc7b56]}
  Seize the Initiative:
    status: partly modelled
    leaves_out: any action but a shot or a fight
    text: {fork: [t31893c7]}

abilities:
  # The skills.
  Light 'Em Up: {when: ranged, do: {grant: Severe}}
  Strike Fast: {do: {distance_of: reposition, plus: 1}}
  Ice in Your Veins: {do: {stat: softened_normals, plus: 1}}
  For Cadia!:
    when: melee
    do:
      - {stat: attacks, becomes: usual + (1 if usual < 4)}
      - {stat: first_strike, plus: 1, when: not retaliating}

  Drilled to shoot: {<<: &drill {held_by: side, trigger: battle starts, who: friends}, do: {give_token: Light 'Em Up}}
  Drilled to move: {<<: *drill, do: {give_token: Strike Fast}}
  Drilled to endure: {<<: *drill, do: {give_token: Ice in Your Veins}}
  Drilled to fight: {<<: *drill, do: {give_token: For Cadia!}}

  Veteran Leadership: {}
  Led to shoot:
    <<: &led {held_by: side, trigger: round starts, who: friends, when: any(friends with Veteran Leadership), lasts: round}
    do: {give_token: Light 'Em Up}
  Led to move: {<<: *led, do: {give_token: Strike Fast}}
  Led to endure: {<<: *led, do: {give_token: Ice in Your Veins}}
  Led to fight: {<<: *led, do: {give_token: For Cadia!}}

  Tactical Command: {}
  Order to shoot:
    <<: &order {held_by: side, action: 0, who: a friend, when: unit has Tactical Command and not unit.engaged and unit.active, lasts: round}
    do: {give_token: Light 'Em Up, up_to: 1}
  Order to move: {<<: *order, do: {give_token: Strike Fast, up_to: 1}}
  Order to endure: {<<: *order, do: {give_token: Ice in Your Veins, up_to: 1}}
  Order to fight: {<<: *order, do: {give_token: For Cadia!, up_to: 1}}

  # Two shots, both with small arms, in an activation with no move.
  Rapid Fire:
    when: unit.active
    do:
      - {allow: shoot, times: 2, when: not unit.moved and not unit has Fired a big gun}
      - {forbid: moving, when: unit.did_shoot > 1}
      - forbid: shoot
        when: >-
          unit.did_shoot > 0
          and not (weapon named "bolt pistol" or weapon named "lasgun" or weapon named "laspistol")
    also:
      - trigger: has attacked
        when: >-
          ranged and unit.active
          and not (weapon named "bolt pistol" or weapon named "lasgun" or weapon named "laspistol")
        do: {give_token: Fired a big gun, up_to: 1, lasts: activation}

  Medikit:
    action: 0
    who: a friend within 1 visible without Treated where it.damage_taken > 0
    when: not unit.engaged
    do: {heal: 2d3}

  Battle Comms:
    action: 1
    who: another friend where it.apl < 3
    when: not unit.engaged
    do: {stat: apl, plus: 1, lasts: next activation}
    also:
      - do: {allow: Battle Comms, times: 2}

  Auspex Scan:
    action: 1
    when: not unit.engaged and any(enemies within 8)
    do: {give_token: Scanning, up_to: 1, lasts: until unit activates}
    also:
      - trigger: attacks
        who: friends
        when: any(friends within 8 of target with Scanning)
        do: {stat: obscured, becomes: false}

  Blast Padding:
    do: {stat: splashed, becomes: false}
    also:
      - trigger: is attacked
        when: (weapon has Blast or weapon has Torrent) and not weapon named "sweeping"
        do: {stat: defence_rerolls, plus: 1}

  # It is laid at a marker, where an enemy is likely to come. Friends set it off too.
  Melta Mine:
    action: 1
    when: not unit.engaged
    limit: once a battle
    use_when: unit.at_marker and not any(other friends within 3) and any(enemies within 9)
    do: [{place: Mine}, {free_action: dash}]
  Proximity Mine:
    held_by: side
    trigger: after moving
    who: a unit within 1 of Mine where not (it.friendly and it has Melta Mine)
    limit: once a battle
    do: {damage: 2d6 + 3}

  Adaptive Equipment:
    action: 1
    who: an enemy within 6 visible
    when: not unit.engaged
    limit: once a round for the side
    do: {give_token: stunned, up_to: 1, to: units within 1 of it, when: d6 >= 3}

  Elimination Pattern:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1
    do: {give_token: Eliminating, to: friends, lasts: round}
  Eliminating:
    when: >-
      ranged and weapon named "hot-shot"
      and (not cover or weapon has Saturate or any(friends within 8 of target with Scanning))
    do:
      - {grant: Piercing Crits 1, when: not weapon named "volley"}
      - {grant: Piercing 1, when: weapon named "volley"}

  # The marker goes on an enemy that several friends could close with.
  Clearance Sweep:
    held_by: side
    trigger: round starts
    who: an enemy where count(friends within 7 of it) >= 3
    cost: {CP: 1}
    use_when: CP > 1
    do: {place: Sweep, lasts: round}
    also:
      - trigger: attacks
        when: ranged and unit.distance_to_sweep <= 5 and target.distance_to_sweep <= 5
        do: {grant: Ceaseless}

  Engage from Cover:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1 and CP > 2
    lasts: round
    do: {stat: defence_rerolls, plus: 1, to: friends, only_while: cover}

  Reconnoitre Killzone:
    trigger: round starts
    when: round > 1 and not any(enemies within 3)
    optional: true
    limit: once a round for the side
    group: Relocate
    do: &relocate {free_action: dash, to: friends within 3 of it where not any(enemies within 3 of it)}
  Relocate:
    held_by: side
    trigger: round starts
    who: a friend where count(friends within 3 of it) >= 3 and not any(enemies within 3 of it)
    when: round > 1
    cost: {CP: 1}
    limit: once a round
    use_when: CP > 2
    do: *relocate

  # Who may give cover is settled before the friend moves.
  Watching over:
    held_by: side
    trigger: before fall_back
    do: {give_token: Covering, to: other friends within 6 visible where not it.engaged, lasts: activation}
  Cover Retreat:
    held_by: side
    trigger: after fall_back
    who: another friend
    when: unit has Covering
    cost: {CP: 1}
    limit: once a round
    use_when: any(enemies within 8 where it.exposed and not it.engaged)
    do: [{remove_token: concealed, to: unit}, {free_action: shoot, to: unit}]

  Give No Ground:
    held_by: side
    who: friends where it.at_marker
    do: {grant: Standing firm}
  Standing firm:
    trigger: round ends
    who: a marker in reach where it.ours == 2 and it.theirs == 2
    cost: {CP: 1}
    limit: once a round for the side
    use_when: round > 1
    do: {stat: control, plus: 1, to: unit, lasts: round}

  Neutralise Target:
    held_by: side
    trigger: attacks
    when: ranged and (not cover or weapon has Saturate or any(friends within 8 of target with Scanning))
    cost: {CP: 1}
    limit: once a round
    do: {grant: Relentless}

  Seize the Initiative:
    held_by: side
    trigger: round starts
    who: a friend where it.engaged or not it has concealed
    when: not side.went_first
    cost: {CP: 1}
    do: {free_action: [shoot, fight]}
