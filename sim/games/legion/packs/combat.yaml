# Keywords about attacks, and about scoring.
format: 1
game: legion

rules:
  "Advanced Targeting: Trooper X":
  Anti-Personnel X: &pooled
    status: partly modelled
    leaves_out: that only this weapon's dice are upgraded
  Anti-Materiel X: {<<: *pooled, also_called: [Anti-Material X]}
  Assault X: *pooled
  Ataru Mastery:
  Bounty:
  Gunslinger:
    status: partly modelled
    leaves_out: that the second pool is one weapon which was in the first
  Hold the Line:
  Immobilize X: {text: {battlescribe: [t5ef568e]}}
  Incognito:
  Juyo Mastery: {text: {battlescribe: [t95e1b7e]}}
  Long Shot:
  Makashi Mastery: {text: {battlescribe: [t1b14239]}}
  Overwhelm:
  Poison X: {text: {battlescribe: [t45c216b]}}
  Secret Mission:
  Tempted:
  Unconcerned:
  Versatile: {text: {battlescribe: [tfc26c20]}}

abilities:
  Long Shot:
    do:
      - {stat: range, plus: 1}
      - {forbid: shooting, when: weapon.stretched and not unit has aim}
    also:
      - {trigger: attacks, when: weapon.stretched, do: {remove_token: aim}}
  Versatile: {do: {allow: shooting, despite: engaged}}
  Overwhelm:
    trigger: has attacked
    when: aims_for_rerolls > 0 and target.wounds_left > 0
    do: {give_token: suppression, to: target}
  Anti-Materiel X: {when: target.vehicle, do: {stat: upgraded_dice, plus: X}}
  Anti-Personnel X: {when: target.trooper, do: {stat: upgraded_dice, plus: X}}
  Assault X: {when: distance <= range_1, do: {stat: upgraded_dice, plus: X}}
  Poison X:
    trigger: deals damage
    when: target.trooper and not target.droid_trooper
    do: {give_token: Poisoned, to: target, amount: X}
  Poisoned X:
    trigger: activation ends
    do: [{damage: X}, {remove_token: Poisoned, amount: all}]
  Immobilize X:
    trigger: deals damage
    do: {give_token: Immobilized, to: target, amount: X}
  Immobilized X:
    do: [{stat: speed, plus: -X}, {forbid: moving, when: unit.speed == 0}]
    also:
      - {trigger: activation ends, do: {remove_token: Immobilized, amount: all}}

  "Advanced Targeting: Trooper X":
    trigger: attacks
    when: target.trooper
    do: {give_token: aim, amount: X}
  Hold the Line:
    when: unit.engaged
    do:
      - {stat: surge_attack, becomes: "max(usual, hit)"}
      - {stat: surge_defense, becomes: block}
  Unconcerned: {do: {stat: cover, becomes: 0}, drawback: true}
  Gunslinger:
    trigger: has attacked
    when: ranged and unit.active
    limit: once an activation
    do:
      - {protect_from: shots, to: target, lasts: activation}
      - {free_action: shooting}
  Ataru Mastery:
    do: {allow: attack, times: 2}
    also:
      - {trigger: has attacked, do: {give_token: dodge}}
      - {trigger: was attacked, do: {give_token: aim}}
  Juyo Mastery:
    do:
      - {stat: actions, plus: 1, when: unit.damage_taken > 0}
      - {forbid: moving, when: unit.did_moving >= 2}
  Makashi Mastery:
    trigger: attacks
    when: >-
      melee and weapon.pierce >= 2
      and (target has Immune Pierce or target has Immune Melee Pierce)
    do:
      - {stat: pierce, plus: -1}
      - {ignore: "Immune: Pierce"}
      - {ignore: "Immune: Melee Pierce"}
      - {ignore: Impervious}
  Tempted:
    trigger: kills
    who: enemies within range_3
    limit: once a round
    do: {free_action: [attack, move], to: unit, inches: speed_2, despite: difficult}

  # A unit gives it up to hold a marker, or when time runs short.
  Incognito:
    when: not unit has revealed
    do:
      - {protect_from: shots, when: distance > range_1}
      - {stat: control, becomes: 0}
      - {stat: may_back_up, becomes: 0}
    also:
      - {trigger: [attacks, is attacked], when: not unit has revealed, do: {give_token: revealed}}
      - trigger: activation starts
        when: not unit has revealed
        use_when: unit.at_marker or round >= last_round - 1
        do: {give_token: revealed}
  Bounty:
    trigger: battle starts
    who: an enemy where it.commander or it.operative
    do: {give_token: wanted}
    also:
      - {trigger: kills, when: target has wanted, do: {score: 1}}
  Secret Mission:
    trigger: round starts
    when: unit.in_enemy_zone
    limit: once a battle
    do: {give_token: secret}
    also:
      - trigger: round ends
        when: unit has secret and unit.in_enemy_zone
        do: [{score: 1}, {remove_token: secret}]
