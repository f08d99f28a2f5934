# Guards the shooting sequence and each weapon rule that changes its dice.
game: killteam
mode: shoot
attacker:
  name: Marksman
  weapons: [{name: Rifle, type: ranged, attacks: 4, hit: 4+, damage: 3/4}]
defender: {name: Sentry, save: 4+, wounds: 8}
situation: {cover: true}
sweep:
  version:
    cases:
      in the open: {situation.cover: false}
      obscured: {situation.obscured: true}
      re-rolls: {attacker.weapons.Rifle.rules: [Balanced, Ceaseless, Accurate 1]}
      crits: {attacker.weapons.Rifle.rules: [Lethal 5+, Rending, Punishing, Severe, Devastating 2]}
      saves: {attacker.weapons.Rifle.rules: [Piercing 1, Piercing Crits 2, Saturate]}
