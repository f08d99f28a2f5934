# From what distance is a halftrack worth more than a third squad on foot?
#   sim sweep experiments/battlefront_halftrack.yaml --out reports/halftrack
description: Two squads in a halftrack, or three on foot, against two squads in soft cover.
game: battlefront
mode: engagement

roster:
  - name: Squad
    close_vs_troop: 2
    close_vs_vehicle: 1
    fire_vs_troop: [{range: 3, modifier: 2}, {range: 6, modifier: 1}, {range: 12, modifier: 0}]
    fire_vs_vehicle: [{range: 3, modifier: 0}]
  - name: Halftrack
    class: vehicle
    move: 9
    armor: 1
    fire_vs_troop: [{range: 8, modifier: -1}]

attacker:
  units:
    - {unit: Halftrack}
    - {unit: Squad, count: 2, carried_by: Halftrack}
defender:
  units:
    - {unit: Squad, count: 2}
situation: {cover: soft, turns: 4}

sweep:
  situation.distance: {from: 1, to: 17, step: 2}
  force:
    cases:
      mounted: {}
      on foot: {attacker.units.Halftrack.count: 0, attacker.units.Squad.count: 3}
trials: 10000
