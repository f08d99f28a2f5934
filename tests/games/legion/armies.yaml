# Two armies that between them use every battle rule.
game: legion
mode: battle
attacker:
  command_cards:
    - name: Hold the line
      pips: 2
      orders: 2
      holds_order: true
      actions: [{name: Steel yourself, null_courage: true, free: true}]
      effects: [{name: Dig in, when: phase_start, gain: {dodge: 1, surge: 1}}]
  units:
    - name: Warden
      points: 120
      rank: commander
      wounds: 6
      courage: "-"
      defense: red
      surge_attack: crit
      keywords: [Deflect, Relentless, Guardian 2, Inspire 2]
      weapons: [{name: Glaive, range: melee/1-1, dice: {black: 4}, keywords: [Pierce 1]}]
      actions: [{name: Focus, cost: 2, gain: {aim: 2, dodge: 1}}]
    - name: Militia
      count: 3
      points: 50
      minis: 4
      defense: white
      keywords: [Nimble, Agile 1]
      weapons:
        - {name: Carbine, range: 1-3, dice: {black: 1}}
        - {name: Shock gun, range: 2-4, dice: {red: 2}, minis: 1, keywords: [Ion 1, Cumbersome]}
        - {name: Knife, range: melee, dice: {white: 1}}
      actions: [{name: Stim, free: true, exhaust: true, remove_suppression: 2, gain: {surge: 1}}]
    - name: Scouts
      points: 60
      rank: special_forces
      minis: 3
      courage: 2
      defense: white
      keywords: [Steady, Tactical 1, Danger Sense 2]
      weapons: [{name: Long gun, range: 1-2, dice: {black: 1}, keywords: []}]
      effects: [{name: Regroup, when: activation_end, remove_suppression: 1}]
    - name: Skimmer
      points: 70
      rank: support
      type: repulsor_vehicle
      wounds: 5
      resilience: 2
      speed: 3
      defense: white
      keywords: [Cover 1]
      weapons: [{name: Mortar, range: 1-4, dice: {white: 3}, keywords: [Suppressive]}]
defender:
  units:
    - name: Overseer
      points: 60
      rank: commander
      wounds: 3
      courage: 2
      defense: white
      weapons: [{name: Pistol, range: 1-2, dice: {white: 2}}]
      effects: [{name: Calculate, when: activation_start, gain: {aim: 1}}]
    - name: Drones
      count: 5
      points: 35
      type: droid_trooper
      minis: 4
      defense: white
      weapons: [{name: Blaster, range: melee/1-3, dice: {white: 1}}]
    - name: Brutes
      count: 2
      points: 70
      rank: special_forces
      minis: 2
      wounds: 3
      defense: white
      keywords: [Charge, Indomitable]
      weapons: [{name: Maul, range: melee, dice: {black: 2}, keywords: [Ram 1]}]
      actions: [{name: Frenzy, gain: {aim: 1, suppression: 1}}]
      effects: [{name: Settle, when: phase_end, remove_suppression: 1}]
    - name: Crawler
      points: 110
      rank: heavy
      type: ground_vehicle
      wounds: 7
      resilience: 3
      speed: 1
      defense: red
      keywords: [Armor 1, Arsenal 2, Shielded 2]
      weapons:
        - {name: Cannon, range: 2-4, dice: {red: 2}}
        - {name: Flamer, range: 1-1, dice: {white: 1}, keywords: [Spray, Blast]}
        - {name: Repeater, range: 1-3, dice: {white: 2}}
situation:
  mission: secure
  map:                            # small, so that even random play meets the enemy
    width: 36
    height: 20
    terrain:
      - {type: blocking, x: 16, y: 12, width: 4, height: 2}
      - {type: heavy, x: 12, y: 4, width: 2, height: 6}
      - {type: light, x: 22, y: 8, width: 2, height: 8}
rules: {edition: current}
