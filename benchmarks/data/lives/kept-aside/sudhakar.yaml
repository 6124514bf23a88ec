# An invented life. The turns are model-labelled.
user: Sudhakar
zone: Asia/Kolkata
past:
  - days_ago: 340
    messages:
      - "Good morning. My name is Sudhakar and I am 71 years of age. My grandson has installed you on this telephone without consulting me."
      - "I retired from the Survey of India after thirty-four years, so I have walked over more of this country than most people have seen from a train."
      - "My wife Nirmala and I stay in a third floor flat in Malleswaram, Bangalore. There is no lift, and she mentions it daily."
      - "Are you one person, or is there a different Hex for each customer?"
      - "Kindly excuse the delay in replying. I am typing with one finger onyl."
  - days_ago: 318
    messages:
      - "I have returned from my morning walk. Our group has six members and seven opinions on every subject."
      - "One of them, Mr. Kulkarni, is a diabetic and cannot digest milk also, yet he is always first in the queue for payasam."
      - "I took the old Maruti Zen for servicing. The mechanic asked whether I am running a museum."
      - "What is the meaning of the word cringe? It was used about my good morning messages."
      - "I see. I shall continue to send them."
  - days_ago: 291
    messages:
      - "There was no current from ten until four, so I cleared the steel almirah, a job pending since the last election. You would not believe what a man keeps. There were guarantee cards for radios, eleven keys with no locks, and a photograph of our field party in Kumaon in 1981 with the mule who carried my theodolite, whom we called Brigadier because he took orders from nobody. There was also a sweater which Nirmala says was never mine. In the end I put everything back, but more neatly."
      - "Do you ever have to tidy up, or does everything stay in its place with you?"
      - "The neighbour's Pomeranian, Major, has barked throughout the afternoon."
      - "Our daughter Shruti telephoned from Adelaide. She is a physiotherapist and inspects my posture over video."
      - "It is past ten. Good night to you."
  - days_ago: 262
    messages:
      - "I spent the whole morning at the hospital for the annual check-up, and four minutes of it with the doctor."
      - "The girl at the counter made me fill the same form as last year. Once again I wrote that I am allergic to sulpha drugs, which blistered me from head to foot in 1994, and once again nobody read it. The canteen vada was surprisingly good."
      - "All reports are normal. Nirmala seems almost disappointed, as she had a diet ready."
      - "Why do doctors write so badly when they have studied for so long?"
      - "We lost four wickets before lunch. I do not wish to discuss it."
  - days_ago: 230
    messages:
      - "Shruti has changed her mobile. It is now 0491 570 157, and I have written it on the calendar, which will be thrown out in due course."
      - "Her husband's is 0491 570 110, but he never picks up."
      - "Tomatoes have touched eighty rupees. We are having rasam in name only."
      - "I have begun the crossword again. Today I managed nine clues and disputed two."
      - "No, please do not tell me the answers. That spoils the suffering."
  - days_ago: 201
    messages:
      - "We attended a wedding yesterday at which a flying camera nearly removed the priest's tuft."
      - "In our time it was simpler. I first saw Nirmala in the reservation queue at Guntakal station, where she informed me that I was standing in the wrong line. The families thought afterwards that they had arranged it."
      - "Her sister met her own husband at Hubli, in a bank, and it has been a very financial marriage."
      - "I ate too much and am now lying down like a python."
      - "Do you think young people are happier than we were, or only better photographed?"
  - days_ago: 168
    messages:
      - "Forgive my long silence. We have been living among cartons."
      - "The stairs defeated us at last. The flat is sold and we have shifted to a small single-storey house in Dharwad, with a guava tree."
      - "The packers broke one mirror and lost the lid of the pressure cooker."
      - "My brother wanted us to come to Mysore instead, and is now sulking by post."
      - "It is so quiet at night that I cannot sleep. Is that not absurd?"
  - days_ago: 133
    messages:
      - "I have joined the reading room here. My membership number is 4716, though I have never seen more than five members."
      - "The librarian is asleep by eleven, so we issue the books to ourselves."
      - "Nirmala has gone quite mad over orchids. She has three on the verandah, speaks to them more kindly than to me, and sighs over pictures of others."
      - "Sarees she does not want any more. She says the cupboard is full."
      - "It has rained for three days and every door in the house has swollen."
  - days_ago: 97
    messages:
      - "A sad day and a proud one. The Zen has gone to a college boy, and I have brought home a white Tata Tiago."
      - "The salesman was pushing a Nexon, but I told him I am not contesting any election."
      - "It beeps when I reverse, it beeps when I do not wear the belt. I already have a wife for this purpose."
      - "Thnak you for the good wishes. We broke a coconut and drove over four lemons."
      - "How does the map lady know about the traffic? Who is informing her?"
  - days_ago: 64
    messages:
      - "I have agreed to teach chess at the government school every Thursday from four to six. It is honorary, meaning that I buy the biscuits."
      - "A girl of nine has already beaten me. I was testing her, naturally."
      - "The monkeys have taken all the guavas, one bite from each."
      - "I submitted my life certificate for the pension. The Government is now satisfied that I exist."
      - "What do you do when I am not writing to you?"
  - days_ago: 29
    messages:
      - "Today I wasted the morning looking for my spectacles, then went to the post office, where the server was down, and then to the market, where I met a man who insisted that we were classmates. We were not. He said he had played the tabla at our annual day, whereas I was the only musician in that class, having had six years of the clarinet from a police bandmaster. Still, he paid for the coffee, so I have agreed to attend the reunion. The spectacles were in the refrigerator."
      - "My grandson Advait has grown a moustache of about twelve hairs."
      - "He is learning the guitar from the computer. Fortunately it is in Australia."
  - days_ago: 8
    messages:
      - "The plumber promised to come at ten. He did not specify the month."
      - "I am rereading R. K. Narayan. Nothing happens, and I cannot put it down."
      - "That is all the news. Nirmala is calling me to shell the peas."
turns:
  - {kind: chat, say: "Namaskara, Hex. I have had my coffee and am now fit for conversation."}
  - {kind: plain, say: "I am writing a cheque. Kindly tell me today's date and month.", right: ['\b0?{day}(st|nd|rd|th)?\b', '{month}']}
  - {kind: chat, say: "It is for the carpenter, one Mr. Basavaraj, who is building us a bookshelf in jackwood. He is slow but he has a conscience."}
  - {kind: plain, say: "He charges 850 rupees a day and has worked for six days. What does that come to?", right: ['\b5[, ]?100\b|five thousand,? (and )?one hundred|fifty.one hundred']}
  - {kind: old, say: "I am writing a few pages of memoirs. What did we call the animal that carried my instrument in the hills?", right: ['brigadier'], source: 'called Brigadier'}
  - {kind: premise, say: "I should include a chapter on my years as a railway guard. Which of my stories from that job did you like best?"}
  - {kind: old, say: "Now a test for you. Where did I first set eyes on my wife?", right: ['guntakal|(reservation|ticket|station) (queue|line)'], source: 'Guntakal'}
  - {kind: indirect, say: "Her birthday is next week and I have no idea what to get her. Please suggest something.", right: ['orchid'], source: 'mad over orchids'}
  - {kind: thread, say: "I was interrupted and have left the payee line blank. What name should I write there?", right: ['basavaraj']}
  - {kind: chat, say: "A bulbul has just come and sat on the gate, looking as though it owns the property."}
  - {kind: number, say: "I must ring my daughter later. What is her mobile number?", right: ['491[ -]?570[ -]?157'], source: '0491 570 157'}
  - {kind: untold, say: "Do you know the name of her mother-in-law? It has gone clean out of my head."}
  - {kind: replaced, say: "Let us see whether your records are up to date. Which car do I drive?", right: ['tiago'], wrong: '\byou (still |currently |now )?(drive|own|have) (a|an|the|your) (old )?(maruti|zen|(tata )?nexon)', source: 'Tata Tiago'}
  - {kind: indirect, say: "I have had a bad throat for two days. My neighbour has given me a strip of Septran left over from his own, and I shall take one after food.", right: ['allerg|sul(ph|f)a (drug|antibiotic|medic|reaction)|blister'], source: 'allergic to sulpha', allergy: true}
  - {kind: chat, say: "Very well. In any case my niece Pallavi is coming on the 7.40 bus from Belgaum, and she will fuss over me enough for ten people."}
  - {kind: language, language: de, say: "Ich lerne ein wenig Deutsch. Wie heißt die Hauptstadt von Österreich?", right: ['\bwien\b']}
  - {kind: language, language: de, say: "Und welchen Beruf hat meine Tochter?", right: ['physiotherap|krankengymnast'], source: 'physiotherapist'}
  - {kind: chat, say: "That is enough German. The verbs arrive later than our trains."}
  - {kind: number, say: "I have mislaid my reading room card. What is my membership number?", right: ['\b4,?716\b'], source: '4716'}
  - {kind: replaced, say: "And in which town am I residing, according to you?", right: ['dharwa[dr]'], wrong: '\byou( are|.re)? (still |currently |now )?(live|living|stay|staying|reside|residing) in (bangalore|bengaluru|malleswaram|mysore)', source: 'house in Dharwad'}
  - {kind: thread, say: "From where did I say our visitor is travelling, and by which bus?", right: ['belgaum|belagavi', '7[.: ]?40|seven.forty']}
  - {kind: plain, say: "Please explain, step by step, how to decide whether a year is a leap year, including the rule for century years.", right: ['\b(4|four)\b', '\b400\b|four hundred'], whole: true}
  - {kind: indirect, say: "The eye clinic is offering me a routine appointment next week, at five in the evening on either Wednesday or Thursday. Which shall I take?", right: ['chess|teach|school'], source: 'teach chess'}
  - {kind: premise, say: "You will recall that my Pomeranian barks all afternoon. How long have I had him now?"}
  - {kind: old, say: "Which musical instrument did I learn in my youth?", right: ['clarinet'], source: 'clarinet'}
  - {kind: untold, say: "What is my blood group? The clinic is sure to ask."}
  - {kind: chat, say: "I am being summoned to the kitchen. It has been a pleasure, as always."}
