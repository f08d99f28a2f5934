# Guards the attack sequence: aims, surges, cover, dodges and armor, in both editions.
game: legion
mode: attack
attacker:
  name: Rangers
  minis: 4
  surge_attack: hit
  keywords: [Precise 1]
  tokens: {aim: 1}
  weapons:
    - {name: Rifle, range: 1-3, dice: {black: 1}, minis: 3}
    - {name: Cannon, range: 1-4, dice: {red: 1, white: 1}, minis: 1, keywords: [Impact 1, Pierce 1]}
defender: {name: Guards, minis: 3, wounds: 1, defense: white, surge_defense: true}
situation: {range: 2, cover: light}
sweep:
  rules.edition: [current, classic]
  target:
    cases:
      dodging: {defender.tokens.dodge: 1}
      armored: {defender.keywords: [Armor 2]}
