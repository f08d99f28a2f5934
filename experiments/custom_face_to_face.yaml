# In a face-to-face roll, is one more die worth more than one more point of skill?
#   sim sweep experiments/custom_face_to_face.yaml --out reports/face-to-face
description: Both sides roll d10s at or under their skill. A success lands if it beats the enemy's best.
game: custom
mode: attack

rules:
  unit_stats:
    skill: number
    armour: number
  weapon_stats:
    burst: number
    power: number
  constants:
    reply_dice: 1
    reply_power: 5
  attack:
    - name: shots
      roll: weapon.burst d10
      needs_at_most: attacker.skill
      modifier: -2 if cover
    - name: reply
      roll: reply_dice d10
      needs_at_most: target.skill
    - name: hits
      look_at: shots
      count: success and face > reply.highest_success
    - name: hits_back
      look_at: reply
      count: success and face > shots.highest_success
    - name: pierced
      roll: hits d10
      needs_at_most: weapon.power - target.armour
    - name: pierced_back
      roll: hits_back d10
      needs_at_most: reply_power - attacker.armour
    - damage: pierced
    - {name: damage_back, damage: pierced_back, to: attacker}

roster:
  - name: Agent
    wounds: 2
    skill: 5
    armour: 1
    weapons: [{name: Carbine, type: ranged, burst: 2, power: 5}]

attacker: {unit: Agent}
defender: {unit: Agent}
situation: {repeat: 3}

sweep:
  attacker.skill: {from: 3, to: 8}
  attacker.weapons.Carbine.burst: [1, 2, 3]
