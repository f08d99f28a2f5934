format: 1
game: killteam
teams: [Sanctifiers]

side:
  - The Emperor Protects
  - Fervent Brawl
  - Zealous Persecution
  - Rally The Flock
  - Rosarius
  - Ardent Eradication
  - Redeemed Through Fire
  - Unwavering Devotion

rules:
  Ardent Eradication:
    status: partly modelled
    leaves_out: waiting to see the dice. It is paid for before they are rolled
    text: {fork: [t02c5aa5]}
  Bladed Stance:
    status: partly modelled
    leaves_out: the early block in a fight that it starts
    text: {battlescribe: [t41e5fc5], fork: [t41e5fc5]}
  Blaze:
    text: {battlescribe: [t0745522], fork: [t0745522]}
  Cherub:
    text: {battlescribe: [tcaf7052], fork: [t0dbe135]}
  Commanding Declamation:
    text: {battlescribe: [t1ae8899], fork: [td3b8e61]}
  Conversion Field:
    text: {battlescribe: [t2d8632c], fork: [t2d8632c]}
  Cult Icon:
    status: partly modelled
    leaves_out: markers that only other friends contest
    text: {battlescribe: [t365956d], fork: [t365956d]}
  Defend the Faith:
    text: {battlescribe: [t96a8fe3], fork: [te9dc7f4]}
  Fanatical Retribution:
    status: not modelled
    text: {battlescribe: [t254f9db], fork: [tfdb7607]}
  Fervent Brawl:
    text: {fork: [t7c5b94c]}
  Fly:
    status: partly modelled
    leaves_out: the choice to walk. It always flies, even in a Dash
    text: {battlescribe: [t120fee6], fork: [tf68c64f]}
  Holy Relic:
    status: partly modelled
    leaves_out: the load-outs that have no relic
    text: {battlescribe: [t25f9f28], fork: [t25f9f28]}
  Imperial Cult Devotion:
    text: {battlescribe: [t1529b55], fork: [tfe31d30]}
  Incentivise:
    text: {battlescribe: [t8764ca9], fork: [t2426336]}
  Lead the Procession:
    text: {battlescribe: [t0e881b5], fork: [t766f0ba]}
  Medikit:
    text: {battlescribe: [ta3ff479], fork: [tbb93406]}
  Merciless Castigation:
    text: {battlescribe: [t12ca6ba], fork: [t4c0d67a]}
  Ministorum Sermon:
    text: {battlescribe: [t9fe83e4], fork: [t9404a5a]}
  Miracle:
    text: {battlescribe: [t164194a], fork: [t9dcb975]}
  Null Skull:
    text: {battlescribe: [t0cb7c1c], fork: [t049fc56]}
  Rally The Flock:
    text: {fork: [t299dab8]}
  Redeemed Through Fire:
    text: {fork: [t7be4361]}
  Rosarius:
    text: {fork: [t2ca5f4f]}
  Sanctification Rack:
    status: not modelled
    text: {battlescribe: [tad16d1e], fork: [t633d3e5]}
  Schola Progenium Disciplinarian:
    text: {battlescribe: [teaafc01], fork: [teaafc01]}
  Spread the Word of the God-Emperor:
    text: {battlescribe: [tabed5b0], fork: [tabed5b0]}
  The Emperor Protects:
    text: {fork: [t355f865]}
  Trained Assassin:
    text: {battlescribe: [t937b77f], fork: [ta5f71c2]}
  Twin Torrent:
    status: not modelled
    text: {battlescribe: [tba5cef8], fork: [t64fe176]}
  Unwavering Devotion:
    text: {fork: [t9040aed]}
  Wreathed:
    status: not modelled
    restricts: true
    text: {battlescribe: [ta10558e], fork: [ta10558e]}
  Zealous Persecution:
    text: {fork: [t3fa659c]}

abilities:
  Ministorum Sermon:
    held_by: side
    trigger: round starts
    do:
      - {remove_token: Orator, to: friends with Orator}
      - {give_token: Orator, to: a friend where it named "Confessor"}
      - {give_token: Orator, to: a friend where not any(friends with Orator)}

  Orator:
    who: friends within 6 if unit named "Confessor" else 3
    do: {grant: Sermon}
    also:
      - trigger: activation starts
        who: a friend within 6 if unit named "Confessor" else 3
        do: {give_token: Sermon, up_to: 1, lasts: activation}

  Sermon:
    trigger: is attacked
    do:
      - {stat: normal_damage, becomes: usual - 1 if usual >= 4 else usual}
      - {stat: crit_damage, becomes: usual - 1 if usual >= 4 else usual}

  Blaze:
    trigger: deals damage
    when: critical_hits > 0 or (crits > 0 and weapon has Devastating)
    do: {give_token: Ablaze, to: target, up_to: 1}
    also:
      - {trigger: battle starts, do: {give_token: Carries fire, up_to: 1}}

  # Its owner always rolls to put it out, and never gives up an action.
  Ablaze:
    trigger: activation starts
    do: [{damage: d3}, {remove_token: Ablaze, when: d6 >= 3}]

  Commanding Declamation:
    trigger: before anything
    who: an enemy within 6 visible
    when: d6 > it.apl
    limit: once a battle
    do: {cancel: true}

  Lead the Procession:
    trigger: [before charge, before fall_back, before reposition]
    when: round > 1 and unit has Orator and unit.active
    do: {give_token: Follower, to: other friends visible with Sermon, up_to: 1, lasts: activation}
    also:
      - trigger: [after charge, after fall_back, after reposition]
        when: unit.active and any(friends with Follower)
        do:
          - free_action: [charge, fall_back, reposition]
            inches: 3
            to: friends with Follower
            ends: it has Sermon
          - {remove_token: Follower, to: friends with Follower}

  Cherub:
    drawback: true
    do:
      - {stat: control, plus: -1}
      - {protect_from: shots, when: unit has concealed and cover}

  # It always flies, so its charges gain no distance.
  Fly:
    do: [{cross: [heavy, blocking, difficult, units]}, {distance_of: charge, plus: -2}]

  Incentivise:
    action: 1
    who: >-
      another friend within 2 visible without Orator
      where not (it named "Confessor" or it named "Assassin" or it named "Miraculist")
    when: not unit.engaged
    do: {stat: apl, plus: 1, lasts: next activation}

  Bladed Stance:
    do: {stat: quick_block, plus: 1}

  Trained Assassin:
    action: 1
    when: not unit.engaged and not unit has concealed
    use_when: unit.attacked
    do: {give_token: concealed}

  Null Skull:
    who: enemies within 4
    do: {stat: apl, becomes: 'min(usual, it.apl)'}

  Schola Progenium Disciplinarian:
    who: friends within 6
    do: {stat: injured, becomes: false}

  Merciless Castigation:
    trigger: has attacked
    when: melee and not retaliating and unit.active and target.wounds_left > 0
    limit: once an activation
    do: {free_action: fight, at: target}

  Miracle:
    trigger: would fall
    limit: once a battle
    do: [{heal: 1}, {free_action: [dash, fall_back], inches: 3}]

  Holy Relic:
    do: {grant: Sermon}

  Spread the Word of the God-Emperor:
    when: not any(other friends within 6)
    do: {grant: Severe}

  Defend the Faith:
    when: unit.at_marker
    do: {grant: Sermon}

  Cult Icon:
    do: {stat: control, plus: 1}

  Imperial Cult Devotion:
    trigger: falls
    who: a friend within 6 visible where it.ready
    limit: once a round
    do:
      - {remove_token: concealed}
      - {free_action: [shoot, moving, mission actions, special actions]}

  Conversion Field:
    who: friends within 6
    when: attacker.distance > 6
    do: {stat: save, plus: -1}

  The Emperor Protects:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: round > 1 and 2 * count(friends with Sermon) >= side.units
    lasts: round
    do: {stat: defence_ceaseless, plus: 1, to: friends, only_while: unit has Sermon}

  Fervent Brawl:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: count(friends with Sermon where any(enemies within 8 of it)) >= 3
    lasts: round
    do: {grant: Ceaseless, to: friends, only_while: melee and unit has Sermon}

  Zealous Persecution:
    held_by: side
    trigger: round starts
    cost: {CP: 1}
    use_when: count(friends where not it.engaged and any(enemies within 8 of it)) >= 3
    lasts: round
    do: {grant: Lethal 5+, to: friends, only_while: melee and charged}

  Rally The Flock:
    held_by: side
    trigger: round starts
    when: round > 1
    cost: {CP: 1}
    use_when: CP > 2
    do:
      free_action: [dash, fall_back]
      inches: 3
      to: friends with Sermon without Orator
      toward: friends with Orator
      ends: any(friends visible to it with Orator)

  Rosarius:
    held_by: side
    trigger: is attacked
    cost: {CP: 1}
    limit: once a round
    use_when: weapon.normal_damage >= 4
    spent_if: ignored > 0
    do: {stat: ignored_hits, plus: 1}

  Ardent Eradication:
    held_by: side
    trigger: attacks
    when: >-
      not retaliating and (any(friends within 3 of target with Orator)
      or any(friends within 6 of target with Orator where it named "Confessor"))
    cost: {CP: 1}
    limit: once a round
    do: {grant: Relentless}

  Redeemed Through Fire:
    held_by: side
    trigger: falls
    when: unit has Carries fire and any(enemies within 2 visible without Ablaze)
    cost: {CP: 1}
    limit: once a round
    do: {give_token: Ablaze, up_to: 1, to: enemies within 2 visible}

  Unwavering Devotion:
    held_by: side
    trigger: is targeted
    when: >-
      (unit has Orator or unit named "Miraculist")
      and not (weapon has Blast or weapon has Torrent)
      and any(other friends within 3 visible without Orator
      where not (it named "Confessor" or it named "Miraculist"))
    cost: {CP: 1}
    limit: once a round
    do:
      redirect: true
      to: >-
        another friend within 3 visible without Orator
        where not (it named "Confessor" or it named "Miraculist")
