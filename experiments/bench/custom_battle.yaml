# The forces of battle.yaml as a custom game, in which every attack follows Kill Team's shot.
game: custom
mode: battle
rules:
  unit_stats:
    save: roll
    apl: {kind: number, default: 2}
  weapon_stats:
    attacks: number
    hit: roll
    normal_damage: number
    critical_damage: number
  attack:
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
  battle: {actions: unit.apl, fight_back: true}
attacker: &team
  policy: objective
  units:
    - name: Sergeant
      apl: 3
      move: 6
      save: 4+
      wounds: 9
      weapons:
        - {name: Pistol, type: ranged, attacks: 4, hit: 3+, normal_damage: 3, critical_damage: 4, range: 8}
        - {name: Power weapon, type: melee, attacks: 4, hit: 3+, normal_damage: 4, critical_damage: 6, keywords: [Lethal 5+]}
    - name: Gunner
      count: 2
      apl: 2
      move: 6
      save: 4+
      wounds: 8
      weapons:
        - {name: Plasma gun, type: ranged, attacks: 4, hit: 3+, normal_damage: 4, critical_damage: 6, keywords: [Piercing 1]}
        - {name: Gun butt, type: melee, attacks: 3, hit: 4+, normal_damage: 2, critical_damage: 3}
    - name: Trooper
      count: 7
      apl: 2
      move: 6
      save: 4+
      wounds: 8
      weapons:
        - {name: Lasgun, type: ranged, attacks: 4, hit: 3+, normal_damage: 3, critical_damage: 4}
        - {name: Gun butt, type: melee, attacks: 3, hit: 4+, normal_damage: 2, critical_damage: 3}
defender: *team
situation: {map: ruins, mission: secure}
