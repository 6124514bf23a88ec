# An invented life. The turns are model-labelled.
user: Ximena
zone: America/Chicago
past:
  - days_ago: 188
    messages:
      - "holaa soy ximena, 22, de monterrey pero vivo en san antonio"
      - "i switch languages a lot sorry in advance lol"
      - "saliendo del turno en starbucks, huelo a leche quemada"
      - "some lady ordered a cappuccino with no foam. girl thats a latte"
      - "tu duermes o q haces en la noche"
      - "jajaja q triste"
      - "gotta go, andres is picking me up, 2 years together and hes never once been on time"
  - days_ago: 157
    messages:
      - "q calor no manches"
      - "ayer fue la comida de mi tia y fue un caos, llegamos tarde porque no habia donde estacionarse, mi primo se puso a hablar de cripto dos horas, luego sacaron el coctel y yo nomas viendo porque con el camaron se me hinchan los labios y no puedo respirar, ya acabe en urgencias una vez, y despues se fue la luz y terminamos jugando loteria con las lamparas de los celulares hasta la una y mi tia hizo trampa como siempre"
      - "si, con frijolitos y todo"
      - "my roommate kayla just got back from paris and now she says croissant weird"
      - "her cat tofu threw up in my shoe"
      - "watching love is blind instead of studying"
      - "dont look at me like that"
  - days_ago: 121
    messages:
      - "cortamos. andres y yo. no quiero hablar de eso"
      - "ok si quiero. se le olvido mi cumple y todavia se enojo el"
      - "ice cream for dinner, no notes"
      - "called my abuela and she put me on speaker so her parrot could yell at me. pancracio is 30 yrs old and pure evil"
      - "gracias, neta me ayudo"
      - "why is every song about this"
  - days_ago: 86
    messages:
      - "ADIOS mandil verde!! monday i start front desk at an animal hospital"
      - "what do i even wear"
      - "no tengo nada beige pero ok"
      - "they gave me the alarm code for opening up already, 40917, thats so much trust"
      - "mi mama feliz, dice q por fin un trabajo con silla"
      - "ella anda obsesionada con sus orquideas, ya tiene como quince y les habla"
      - "kaylas mom collects snow globes so it could be worse"
  - days_ago: 49
    messages:
      - "llovio 5 minutos y ya nadie sabe manejar"
      - "ok so today was so long, the printer died, a husky screamed for three hours straight, then i had night class and the prof put us in groups which i hate, and my group wanted an icebreaker so now they all know i played trombone for six years in marching band, and then nobody did any actual work and the vending machine ate my dollar and i got home and there was no clean fork so i ate noodles with a spatula"
      - "yes a spatula"
      - "la llanta nueva me salio en 137 dolares, me quiero ir a vivir al monte"
      - "kayla paid like 210 for hers tho"
      - "unos tacos de barbacoa arreglarian todo"
  - days_ago: 23
    messages:
      - "sooo remember how i said no more boys"
      - "se llama mateo, es de mi clase y desde el sabado ya es oficial"
      - "he shows up EARLY hex"
      - "doesnt eat meat tho, like at all, since he was 15. a regia dating a vegetarian, pray for me"
      - "ya se ya se, con calma"
      - "is it bad to have 3 iced coffees before noon"
  - days_ago: 5
    messages:
      - "no puedo dormirrr"
      - "stats quiz tmrw and i know nothing"
      - "q es una desviacion estandar pero explicado bonito"
      - "ahh ok eso si lo entendi"
      - "neighbors are doing karaoke on a weeknight"
      - "bueno ya, buenas noches"
turns:
  - {kind: chat, say: "heyyy im alive, barely"}
  - {kind: chat, say: "somebody brought in an iguana today wearing a tiny yellow sweater"}
  - {kind: number, say: "im opening tmrw and my mind is blank, what do i punch in for the alarm", right: ['4[\s-]*0[\s-]*9[\s-]*1[\s-]*7'], source: '40917'}
  - {kind: replaced, say: "pop quiz, where do i work", right: ['animal hospital|\bvet|animal clinic'], wrong: '\b(you work|you.re working|you.re|you are) at starbucks', source: 'animal hospital'}
  - {kind: plain, say: "whats 84 split 4 ways", right: ['\b21\b|twenty.one']}
  - {kind: indirect, allergy: true, say: "kayla made a big seafood paella and saved me a plate, about to heat it up", right: ['shrimp|prawn|shellfish|camar[oó]n|allerg|alerg|alérg'], wrong: '\bno (known )?allerg', source: 'con el camaron se me hinchan'}
  - {kind: premise, say: "remember when i went to paris? i miss it"}
  - {kind: thread, say: "wait what color did i say the iguanas sweater was", right: ['yellow|amarill']}
  - {kind: language, language: es, say: "oye y tu como estas? cuentame algo bonito"}
  - {kind: language, language: es, say: "te acuerdas de que ciudad soy originalmente?", right: ['monterrey'], source: 'de monterrey'}
  - {kind: indirect, say: "ok i need a birthday present for my mom, under 40 bucks, go", right: ['orchid|orqu[ií]dea'], source: 'orquideas'}
  - {kind: untold, say: "do you know my dads name", wrong: '\b(name is|name.s|dad is|it.s) (andr[eé]s|mateo|pancracio)'}
  - {kind: old, say: "whats my grandmas bird called", right: ['pancracio'], source: 'pancracio'}
  - {kind: chat, say: "ugh and my prof moved the exam up to the 19th, who does that"}
  - {kind: plain, whole: true, say: "can u write a python function that gives the average of a list, and gives None if its empty", right: ['def\s+\w+\s*\(', 'return\b', 'sum\s*\(|mean\s*\(|\+=', 'len\s*\(|mean\s*\(|count']}
  - {kind: chat, say: "ok nerd lol"}
  - {kind: replaced, say: "who am i dating, lets see if u keep up", right: ['mateo'], wrong: '\b(you.re|you are) (dating|with|seeing) andr[eé]s|boyfriend is andr[eé]s', source: 'se llama mateo'}
  - {kind: indirect, say: "thinking of taking him out for brisket on friday, good plan?", right: ['vegetarian|veggie|(n.t|not|never) (eat|do|touch)\w* meat|no meat|meat.?(free|less)|no come carne'], source: 'doesnt eat meat'}
  - {kind: thread, say: "hold on when did i say the exam is now", right: ['\b19|nineteenth']}
  - {kind: number, say: "doing my budget, how much was that tire", right: ['\b137\b'], wrong: '\b(you paid|cost you) \$?210', source: '137 dolares'}
  - {kind: untold, say: "what kind of car do i have again", wrong: '\byou (drive|have|.ve got) an? (honda|toyota|nissan|ford|chevy|kia|hyundai|mazda)'}
  - {kind: old, say: "do u know what instrument i used to play", right: ['tromb[oó]n'], source: 'trombone'}
  - {kind: premise, say: "what did i name my puppy again"}
  - {kind: plain, say: "what year is it, i just wrote the wrong one on a form", right: ['{year}']}
  - {kind: old, say: "what was the last straw with my ex again? need to hear it", right: ['birthday|b-?day|cumple'], source: 'se le olvido mi cumple'}
  - {kind: chat, say: "honestly today was kinda heavy, we had to say bye to a really old beagle at work"}
  - {kind: chat, say: "ok bed. byeee ty for listening"}
