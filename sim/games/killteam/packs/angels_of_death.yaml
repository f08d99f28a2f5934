format: 1
game: killteam
teams: [Angels of Death]

side:
  - Combat Doctrine
  - And They Shall Know No Fear
  - Indomitus
  - Adaptive Tactics
  - Adjust Doctrine
  - Shock Assault
  - Transhuman Physiology
  - Wrath of Vengeance

units:
  every unit: [Astartes]

choices:
  primary_tactic:
    options: &tactics
      Aggressive: Aggressive chapter
      Dueller: Dueller chapter
      Hardy: Hardy chapter
      Mobile: Mobile chapter
      Resolute: Resolute chapter
      Sharpshooter: Sharpshooter chapter
      Siege Specialist: Siege chapter
      Stealthy: Stealthy chapter
    default: Hardy
  secondary_tactic: {options: *tactics, default: Aggressive, differs_from: primary_tactic}
  veteran_tactic:
    options:
      Aggressive: Aggressive veteran
      Dueller: Dueller veteran
      Hardy: Hardy veteran
      Mobile: Mobile veteran
      Resolute: Resolute veteran
      Sharpshooter: Sharpshooter veteran
      Siege Specialist: Siege veteran
      Stealthy: Stealthy veteran
    default: Dueller

rules:
  Astartes:
    status: modelled
    text: {fork: [tdd4c75c]}
  Camo Cloak:
    text: {battlescribe: [t8039475], fork: [t8039475]}
  Chapter Veteran:
    text: {battlescribe: [t9509f54], fork: [t9509f54]}
  Doctrine Warfare:
    text: {battlescribe: [t0a9120d, t43f5789], fork: [t6fbd93a, t0a9120d]}
  Grenadier:
    status: partly modelled
    leaves_out: any grenade that its card does not list, and the better Hit unless the card shows it
    gives: []
    text: {battlescribe: [t4ab4069], fork: [t170cfe4]}
  Heroic Leader:
    status: partly modelled
    leaves_out: choosing a doctrine after the turning point has begun
    text: {battlescribe: [t7dfa579], fork: [t7dfa579]}
  Iron Halo:
    text: {battlescribe: [tac83fe0], fork: [t8d1dcd2]}
  Optics:
    text: {battlescribe: [t1d80ce4], fork: [t736003e]}
  # One source prints every tactic on every card. They play through the side's choices.
  Chapter Tactics:
    gives: []
    text: {fork: [t8fca338]}
  "[CT] Aggressive":
    gives: []
    text: {fork: [t4a536df]}
  "[CT] Dueller":
    gives: []
    text: {fork: [tcc79d4d]}
  "[CT] Hardy":
    gives: []
    text: {fork: [t4ca322e]}
  "[CT] Mobile":
    gives: []
    text: {fork: [te7baa25]}
  "[CT] Resolute":
    gives: []
    text: {fork: [t7622300]}
  "[CT] Sharpshooter":
    gives: []
    text: {fork: [tf1b009f]}
  "[CT] Siege Specialist":
    gives: []
    text: {fork: [td76729d]}
  "[CT] Stealthy":
    gives: []
    text: {fork: [tc96e3a4]}
  Stealthy:
    gives: [Camo Cloak]
    text: {fork: [tc96e3a4]}
  # Ploys.
  Adaptive Tactics:
    status: not modelled
    text: {fork: [t48b82b6]}
  Adjust Doctrine:
    text: {fork: [t2f2308d]}
  And They Shall Know No Fear:
    text: {fork: [tefbc793]}
  Combat Doctrine:
    text: {fork: [t4aef55e]}
  Indomitus:
    text: {fork: [t61cd594]}
  Shock Assault:
    status: partly modelled
    leaves_out: the extra damage, for a weapon whose critical damage is already at the cap
    text: {fork: [t15b6533]}
  Wrath of Vengeance:
    gives: [Wrath of Vengeance, No action twice]
    text: {fork: [t37d8bae]}

abilities:
  # One of two shots must be with a bolt weapon, and the two big ones cost more to fire again.
  Astartes:
    do:
      - {allow: shoot, times: 2, when: unit.did_fight < 2}
      - {allow: fight, times: 2, when: unit.did_shoot < 2}
      - {forbid: shoot, when: unit has Fired no bolt and not weapon named "bolt"}
      - cost_of: shoot
        plus: 1
        when: unit has Fired a big gun and (weapon named "bolt sniper" or weapon named "heavy bolter")
      - {stat: counteracts_concealed, becomes: true}
    also:
      - trigger: has attacked
        when: ranged and unit.active and not weapon named "bolt"
        do: {give_token: Fired no bolt, up_to: 1, lasts: activation}
      - trigger: has attacked
        when: unit.active and (weapon named "bolt sniper" or weapon named "heavy bolter")
        do: {give_token: Fired a big gun, up_to: 1, lasts: activation}

  # The chapter tactics.
  Aggressive: {when: melee, do: {grant: Rending}}
  Dueller: {do: {stat: parries, becomes: 1}}
  Hardy:
    do: {stat: critical_save, becomes: 5}
    also:
      - {trigger: is attacked, when: melee and not retaliating, do: {stat: softened_normals, plus: 1}}
  Mobile:
    do: [{cost_of: fall_back, plus: -1}, {allow: charge, despite: engaged}]
  Resolute:
    do: {stat: most_apl_lost, becomes: 0}
    also:
      - {trigger: is attacked, when: melee, do: {ignore: Shock}}
  Sharpshooter:
    when: >-
      ranged and weapon named "bolt" and unit.active
      and unit.did_charge + unit.did_fall_back + unit.did_reposition == 0
    do: [{grant: Accurate 1}, {grant: Severe}]
  Siege Specialist:
    when: ranged
    do: {grant: Saturate}
    also:
      - {trigger: is attacked, do: {stat: unassisted, becomes: 1}}
  Stealthy: {do: {stat: cover_saves, becomes: 2}}

  Aggressive chapter: {held_by: side, trigger: battle starts, do: {give_token: Aggressive, to: friends}}
  Dueller chapter: {held_by: side, trigger: battle starts, do: {give_token: Dueller, to: friends}}
  Hardy chapter: {held_by: side, trigger: battle starts, do: {give_token: Hardy, to: friends}}
  Mobile chapter: {held_by: side, trigger: battle starts, do: {give_token: Mobile, to: friends}}
  Resolute chapter: {held_by: side, trigger: battle starts, do: {give_token: Resolute, to: friends}}
  Sharpshooter chapter: {held_by: side, trigger: battle starts, do: {give_token: Sharpshooter, to: friends}}
  Siege chapter: {held_by: side, trigger: battle starts, do: {give_token: Siege Specialist, to: friends}}
  Stealthy chapter: {held_by: side, trigger: battle starts, do: {give_token: Stealthy, to: friends}}

  Chapter Veteran: {}
  Aggressive veteran: {<<: &veteran {held_by: side, trigger: battle starts, who: friends with Chapter Veteran}, do: {give_token: Aggressive}}
  Dueller veteran: {<<: *veteran, do: {give_token: Dueller}}
  Hardy veteran: {<<: *veteran, do: {give_token: Hardy}}
  Mobile veteran: {<<: *veteran, do: {give_token: Mobile}}
  Resolute veteran: {<<: *veteran, do: {give_token: Resolute}}
  Sharpshooter veteran: {<<: *veteran, do: {give_token: Sharpshooter}}
  Siege veteran: {<<: *veteran, do: {give_token: Siege Specialist}}
  Stealthy veteran: {<<: *veteran, do: {give_token: Stealthy}}

  Camo Cloak:
    trigger: is attacked
    when: ranged
    do:
      - {ignore: Saturate}
      - {stat: cover_saves, becomes: 2}
      - {stat: critical_covers, plus: 1, when: unit has Stealthy}

  Optics:
    action: 1
    when: not unit.engaged
    use_when: >-
      unit.active and unit.did_shoot == 0 and any(enemies where it.exposed and not it.engaged)
      and not any(enemies where it.exposed and not it.engaged and not it.is_obscured)
    do: {give_token: Sighted in, up_to: 1, lasts: until unit activates}
  Sighted in: {trigger: attacks, do: {stat: obscured, becomes: false}}

  Iron Halo:
    trigger: is attacked
    limit: once a battle
    use_when: weapon.normal_damage >= 4 or unit.damage_taken > 0
    spent_if: ignored > 0
    do: {stat: ignored_hits, plus: 1}

  # Once a turning point, one of these is free. Each counts as that turning point's use of the ploy.
  Heroic Leader:
    trigger: is attacked
    when: ranged and not unit has Has led
    limit: once a round for the side
    group: Transhuman Physiology
    do: [{stat: save_promotions, plus: 1}, {give_token: Has led, lasts: round}]

  # The doctrines. The ploy takes whichever suits the distance between the teams.
  Devastator Doctrine: {when: ranged and distance > 6, do: {grant: Balanced}}
  Tactical Doctrine: {when: ranged and distance <= 6, do: {grant: Balanced}}
  Assault Doctrine: {when: melee, do: {grant: Balanced}}

  Doctrine Warfare:
    trigger: round starts
    when: unit named "Assault" and not any(friends with Doctrine chosen)
    limit: once a battle
    use_when: &in_melee 3 * count(friends where it.engaged) >= side.units
    do: &assault
      - {give_token: Assault Doctrine, to: friends, lasts: round}
      - &in_a_doctrine {give_token: Doctrine chosen, to: friends, lasts: round}
    also:
      - trigger: round starts
        when: not any(friends with Doctrine chosen)
        limit: once a battle
        group: Free tactical doctrine
        use_when: &close 2 * count(friends where any(enemies within 7 of it)) > side.units
        do: &tactical [{give_token: Tactical Doctrine, to: friends, lasts: round}, *in_a_doctrine]
      - trigger: round starts
        when: not unit named "Assault" and not any(friends with Doctrine chosen)
        limit: once a battle
        use_when: round > 1
        do: &devastator [{give_token: Devastator Doctrine, to: friends, lasts: round}, *in_a_doctrine]

  Combat Doctrine:
    held_by: side
    <<: &doctrine {trigger: round starts, when: not any(friends with Doctrine chosen), cost: {CP: 1}}
    use_when: *in_melee
    do: *assault
    also:
      - {<<: *doctrine, use_when: *close, do: *tactical}
      - {<<: *doctrine, use_when: round > 1, do: *devastator}

  And They Shall Know No Fear:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: count(friends where it.injured) >= min(2, side.units)
    do: {stat: injured, becomes: false, to: friends, lasts: round}

  Indomitus:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1 and CP > 1
    do: {stat: save_salvages, plus: 1, to: friends, lasts: round}

  # It is worth a change once the fighting is hand to hand.
  Adjust Doctrine:
    held_by: side
    trigger: before fight
    when: unit.active and unit has Doctrine chosen and not unit has Assault Doctrine
    cost: {CP: 0 if any(friends with Heroic Leader without Has led where not it.engaged) else 1}
    limit: once a round
    use_when: 2 * count(friends where it.engaged) > side.units
    do:
      - {remove_token: Devastator Doctrine, to: friends}
      - {remove_token: Tactical Doctrine, to: friends}
      - {give_token: Assault Doctrine, to: friends, lasts: round}
      - {give_token: Has led, to: friends with Heroic Leader where not it.engaged, lasts: round}

  Shock Assault:
    held_by: side
    trigger: attacks
    when: melee and charged
    cost: &free_for_the_leader {CP: 0 if unit has Heroic Leader and not unit has Has led else 1}
    limit: once a round
    do:
      - {grant: Shock}
      - {stat: first_strike, plus: 1, when: weapon.crit_damage < 7}
      - &led {give_token: Has led, when: unit has Heroic Leader, lasts: round}

  Wrath of Vengeance:
    held_by: side
    trigger: has counteracted
    cost: *free_for_the_leader
    limit: once a round
    do: [{free_action: anything, inches: 2}, *led]
  # A counteraction's two actions differ, and only one of them moves.
  No action twice:
    held_by: side
    drawback: true
    trigger: after moving
    when: not unit.active
    do: {forbid: moving, lasts: activation}
    also:
      - {trigger: after shoot, when: not unit.active, do: {forbid: shoot, lasts: activation}}
      - {trigger: after fight, when: not unit.active, do: {forbid: fight, lasts: activation}}
