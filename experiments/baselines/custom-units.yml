# The rules and units that both custom-*.yaml scenarios extend.
game: custom
rules:
  unit_stats: {hide: number, ward: roll}
  weapon_stats: {shots: number, force: number, harm: dice}
  tables:
    to_pierce: {-1 or less: 5+, 0: 4+, 1 or more: 3+}
  attack:
    - {name: hits, roll: weapon.shots d6, needs: 4+, modifier: {cover: -1 if cover}}
    - {name: pierces, roll: hits d6, needs: to_pierce(weapon.force - target.hide)}
    - {name: wards, roll: pierces d6, needs: target.ward}
    - {damage: weapon.harm, for_each: pierces - wards}
  keywords:
    Keen: {step: hits, reroll_on: 1}
roster:
  - name: Hunter
    wounds: 3
    hide: 3
    ward: 5+
    weapons:
      - {name: Bow, type: ranged, range: 18, shots: 4, force: 4, harm: d3, keywords: [Keen]}
      - {name: Knife, type: melee, shots: 2, force: 3, harm: 1}
  - name: Ogre
    wounds: 6
    hide: 4
    ward: 6+
    weapons:
      - {name: Club, type: melee, shots: 4, force: 5, harm: 2}
