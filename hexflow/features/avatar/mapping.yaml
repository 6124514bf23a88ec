# How her emotions show on her avatar. A saved change takes effect within two seconds.

# Hearts, sparkles and the like around her head.
particles: true

# Each look is shown for the words in `when`: her emotion tags, and the labels of her mood.
#   face      weights from 0 to 1 of the model's expressions: happy, sad, angry, surprised,
#             relaxed, neutral, smirk, or any other that the model has
#   energy    scales her movements, from 0 to 2
#   stance    proud, slump, fists, startled, shy, or huff (she looks away with crossed arms)
#   particle  heart, sparkle, drop or vein
looks:
  happy:
    when: [joy, amusement, admiration, gratitude, pride, optimism, happy, joyful, amused, admiring,
           grateful, proud, hopeful, cheerful, playful, grin, grins, laughs, laughing]
    face: {happy: 0.9}
    energy: 1.25
  excited:
    when: [excitement, excited, delighted]
    face: {happy: 1}
    energy: 1.6
    particle: sparkle
  loving:
    when: [love, loving, affectionate]
    face: {happy: 0.8}
    stance: shy
    particle: heart
  sad:
    when: [grief, disappointment, remorse, sadness, sad, disappointed, hurt, sorry, ashamed]
    face: {sad: 1}
    energy: 0.5
    stance: slump
  concerned:
    when: [concerned, worried, sympathetic, sigh, sighs]
    face: {sad: 0.5}
    energy: 0.7
  angry:
    when: [anger, disgust, angry, disgusted, frustrated]
    face: {angry: 1}
    energy: 1.4
    stance: fists
    particle: vein
  annoyed:
    when: [annoyance, disapproval, annoyed, irritated, grumpy]
    face: {angry: 0.7}
    energy: 1.1
  huffy:
    when: [flustered, tsundere, defensive, jealous, pout, pouts]
    face: {angry: 0.5}
    stance: huff
  surprised:
    when: [surprise, realization, surprised, shocked]
    face: {surprised: 1}
    energy: 1.3
    stance: startled
  curious:
    when: [confusion, curiosity, confused, curious, thinking, thoughtful]
    face: {surprised: 0.5}
    energy: 1.1
  afraid:
    when: [fear, nervousness, afraid, scared, nervous, anxious]
    face: {surprised: 0.7, sad: 0.3}
    stance: shy
    particle: drop
  relaxed:
    when: [caring, relief, calm, contentment, approval, relaxed, relieved, content, gentle, soft,
           softly, warm, sincere]
    face: {relaxed: 0.9}
    energy: 0.7
  weary:
    when: [bored, tired, sleepy]
    face: {relaxed: 0.3, sad: 0.3}
    energy: 0.5
  smug:
    when: [smug, smirk, smirks, sassy, sarcastic, teasing, mischievous, confident]
    face: {smirk: 1}
    energy: 1.1
    stance: proud
  doubtful:
    when: [skeptical, suspicious]
    face: {angry: 0.3, smirk: 0.3}
  shy:
    when: [embarrassment, embarrassed, shy, blush, blushes, blushing]
    face: {neutral: 1}
    energy: 0.8
    stance: shy
  neutral:
    when: [desire, neutral, serious]
    face: {neutral: 1}
