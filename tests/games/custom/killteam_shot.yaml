# Kill Team's shot, with Lethal, Piercing and cover.
unit_stats:
  save: roll
weapon_stats:
  attacks: number
  hit: roll
  normal_damage: number
  critical_damage: number
shoot:
  - name: hits
    roll: weapon.attacks d6
    needs: weapon.hit
    always_succeeds_on: 6
    always_fails_on: 1
    critical_on: 6
  - name: defence_dice
    value: 3
  - name: cover_save
    value: cover and defence_dice > 0
  - name: saves
    roll: defence_dice - cover_save d6
    needs: target.save
    always_succeeds_on: 6
    always_fails_on: 1
    critical_on: 6
    plus: cover_save
  - {name: normals, value: hits - hits.criticals}
  - {name: normal_saves, value: saves - saves.criticals}
  - {name: criticals, value: "max(0, hits.criticals - saves.criticals)"}
  - {name: spare, value: "max(0, saves.criticals - hits.criticals)"}
  # Of three dice, at most one pair of normal saves can stop a critical.
  - name: singly
    value: >-
      criticals * weapon.critical_damage
      + max(0, normals - normal_saves - spare) * weapon.normal_damage
  - name: paired
    value: >-
      (criticals - 1) * weapon.critical_damage
      + max(0, normals - (normal_saves - 2)) * weapon.normal_damage
  - damage: min(singly, paired) if criticals > 0 and normal_saves >= 2 else singly
keywords:
  Lethal X+: {step: hits, critical_on: X+}
  Piercing X: {step: defence_dice, becomes: "max(0, usual - X)"}
