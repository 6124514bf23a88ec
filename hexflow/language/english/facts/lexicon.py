"""What the rules know of the world: kin, pets, jobs, pastimes, and words that name nothing."""

from hexflow.language.english.facts.grammar import words


def _synonyms(**groups: str) -> dict[str, str]:
    return {word: name for name, listed in groups.items() for word in (name, *listed.split())}


KIN = _synonyms(
    mother="mum mom mama mam mummy mommy",
    father="dad papa daddy",
    parents="folks",
    sister="sis",
    brother="bro",
    child="kid children baby toddler youngest eldest oldest",
    grandmother="grandma granny gran nan nana",
    grandfather="grandpa grandad granddad",
    aunt="auntie",
) | {
    word: word
    for word in words("""
        son daughter cousin uncle niece nephew sibling twin grandson granddaughter grandchild
        grandchildren grandkid grandparent grandparents
        stepmother stepmom stepmum stepfather stepdad stepson
        stepdaughter stepsister stepbrother mother-in-law father-in-law sister-in-law
        brother-in-law son-in-law daughter-in-law""")
}
COMPANIONS = _synonyms(
    partner="wife husband girlfriend boyfriend fiance fiancee fiancé fiancée spouse hubby",
    friend="mate buddy bestie",
    roommate="flatmate housemate roomie",
    colleague="coworker co-worker",
    boss="manager",
    neighbour="neighbor",
)
PETS = _synonyms(
    cat="kitten kitty tabby siamese ragdoll",
    dog="""puppy pup doggo labrador retriever beagle poodle corgi husky terrier spaniel collie pug
        dachshund greyhound bulldog chihuahua shepherd rottweiler pitbull whippet shiba cockapoo
        labradoodle mutt dalmatian doberman schnauzer lurcher staffy frenchie""",
    rabbit="bunny",
    fish="goldfish betta",
    horse="pony",
) | {
    word: word
    for word in words("""
        hamster guinea-pig parrot budgie cockatiel bird turtle tortoise snake lizard gecko ferret
        duck hen pig sheep cow donkey frog canary iguana rat gerbil chinchilla hedgehog axolotl
        tarantula bearded-dragon chicken goat""")
}
ONLY_ONE = words("mother father parents partner boss")
# Everyone has a mother and a friend, so that is worth keeping only with a name.
WORTH_A_MENTION = words("partner sister brother son daughter child grandson granddaughter twin")
DESCRIBERS = words("""
    little big older younger elder eldest oldest youngest baby twin best new old pet lovely
    sweet rescue black white ginger orange grey gray brown golden german border tabby teenage
    tiny half close good dear beautiful amazing adorable cute wonderful silly fat stupid""")
# What follows "my dog" without being its name.
BELONGINGS = words("""
    food bowl bed toy sitter walker hair fur allergy tank cage litter tree group picture photo
    video shower monitor soup curry recipe sandwich costume tattoo feeder name number phone
    painting drawing joke""")
# "My goat" and "my chicken" are seldom pets, unless they have a name.
SELDOM_PETS = words("goat cow pig sheep donkey chicken hen duck fish bird frog rat snake horse")

OCCUPATIONS = words("""
    accountant actor actress administrator adviser advisor analyst animator apprentice architect
    artist assistant attorney auditor author baker banker barber barista barrister bartender
    bookkeeper builder butcher captain caregiver carer carpenter cashier ceo chef chemist
    cleaner clerk coach consultant contractor coordinator copywriter counsellor counselor
    sender cto curator dentist designer detective dev developer dietitian director doctor
    driver economist editor educator electrician engineer entrepreneur farmer firefighter
    florist founder freelancer gardener gp guard hairdresser hygienist illustrator inspector
    instructor intern interpreter janitor journalist judge landscaper lawyer lecturer librarian
    lifeguard locksmith machinist manager marketer mechanic midwife musician nanny nurse
    nutritionist officer operator optician optometrist paralegal paramedic pastor pharmacist
    photographer physician physicist physio pilot planner plumber postdoc postman priest
    principal producer professor programmer psychiatrist realtor receptionist recruiter rep
    reporter researcher roofer salesman scientist secretary soldier solicitor specialist stylist
    supervisor surgeon surveyor sysadmin tailor teacher tech technician tester therapist trainer
    translator trucker tutor vet veterinarian waiter waitress welder worker writer agent
    attendant servant postie sparky chippy
    actuary sommelier walker groomer server brewer jeweller joiner
    painter decorator plasterer bricklayer mason miner fisherman sailor ranger cook dispatcher
    conductor broker trader buyer underwriter strategist executive associate headteacher dean
    chaplain vicar rabbi imam nun monk policeman policewoman cop sergeant medic emt aide porter
    housekeeper childminder babysitter novelist poet dancer singer composer dj filmmaker
    presenter streamer chiropractor osteopath anaesthetist anesthetist practitioner archivist
    typist installer fitter handyman labourer laborer foreman estimator controller registrar
    diplomat carrier seamstress sculptor potter admin swe""")
STUDENTS = words(
    "student undergrad undergraduate junior senior freshman sophomore postgrad candidate major"
)
FIELDS = words("""
    it tech finance retail marketing sales healthcare education construction hospitality
    insurance banking publishing advertising hr law logistics accounting government
    manufacturing research software security childcare media pharma""")
SPORTS = words("""
    football soccer basketball tennis badminton volleyball rugby cricket hockey golf baseball
    softball netball squash padel pickleball lacrosse handball chess poker darts snooker pool
    bridge d&d dnd guitar piano violin drums bass cello flute saxophone sax trumpet ukulele
    clarinet banjo harp viola trombone keyboard accordion games minecraft valorant fortnite
    overwatch warhammer skyrim frisbee""")
PASTIMES = SPORTS | words("""
    hiking running swimming cycling biking climbing bouldering knitting crochet crocheting
    sewing painting drawing sketching baking cooking gardening reading writing dancing singing
    fishing camping skiing snowboarding surfing skating skateboarding sailing kayaking rowing
    boxing kickboxing gaming photography pottery ceramics woodworking yoga pilates karate judo
    taekwondo jiu-jitsu bjj ballet salsa meditation meditating birdwatching birding journaling
    jogging diving lifting weightlifting crossfit calligraphy embroidery origami astronomy
    cosplay archery fencing spinning zumba parkrun hunting foraging whittling geocaching
    scrapbooking improv karaoke tango gymnastics athletics wrestling paddleboarding quilting
    travelling traveling riding bowling gym poetry""")
LANGUAGES = words("""
    english spanish french german italian portuguese dutch swedish norwegian danish finnish
    polish czech russian ukrainian greek turkish arabic hebrew persian farsi hindi urdu bengali
    punjabi tamil telugu mandarin cantonese chinese japanese korean vietnamese thai indonesian
    tagalog swahili welsh irish romanian hungarian catalan latin asl bsl gujarati malay serbian
    croatian bulgarian icelandic yoruba afrikaans""")
NATIONALITIES = (LANGUAGES - words("mandarin cantonese latin asl bsl hindi urdu")) | words("""
    american british scottish canadian australian mexican brazilian indian pakistani nigerian
    kenyan egyptian filipino swiss austrian belgian colombian argentinian chilean peruvian
    iranian israeli lebanese moroccan jamaican taiwanese""")
DIETS = words("vegan vegetarian veggie pescatarian pescetarian keto plant-based")
ABSTINENCES = words("teetotal sober gluten-free dairy-free")
VICES = words("coffee caffeine alcohol sugar meat dairy gluten cigarettes soda chocolate")
MAKINGS = words("""
    poetry poems fiction fanfiction novels songs music jewellery jewelry candles furniture bees
    vegetables tomatoes orchids herbs bonsai""")
HOBBYISTS = words("runner gamer cyclist climber swimmer hiker knitter reader birder surfer skier")
SCHOOL_SUBJECTS = words("""
    maths math science history geography biology chemistry physics art music drama economics
    philosophy literature grade graders school kindergarten preschool""")
IDENTITIES = words("""
    left-handed colourblind colorblind diabetic asthmatic autistic dyslexic coeliac celiac deaf
    epileptic gay lesbian bisexual bi trans transgender nonbinary non-binary asexual queer
    muslim christian catholic jewish hindu buddhist sikh atheist agnostic introvert extrovert
    widow widower""")
CONDITIONS = words("""
    asthma diabetes adhd autism dyslexia epilepsy arthritis anxiety depression insomnia ocd ptsd
    eczema migraines ibs cancer fibromyalgia endometriosis tinnitus hayfever disease disorder
    syndrome pcos migraine bipolar dementia alzheimer parkinson crohn lupus ms copd gout
    sciatica vertigo apnea apnoea anaemia hypertension cholesterol dyspraxia dyscalculia
    tourette anorexia bulimia bpd agoraphobia narcolepsy stammer stutter palsy glaucoma
    condition""")
POSSESSIONS = words("""
    car truck van motorbike motorcycle bike bicycle scooter boat house flat apartment condo
    cabin piano guitar telescope camera drone kayak allotment garden ps5 ps4 xbox playstation
    macbook iphone ipad laptop kindle tesla toyota honda subaru ford prius civic corolla jeep
    bmw audi volvo mazda tattoo campervan caravan canoe paddleboard violin cello keyboard
    turntable treadmill console pc tablet greenhouse moped""")
DWELLINGS = words("""
    flat apartment house studio cottage dorm dorms van cabin condo bungalow village town city
    suburbs countryside farm boat houseboat caravan trailer""")
OCCASIONS = words("""
    interview exam exams test appointment surgery operation wedding funeral concert gig recital
    presentation audition flight trip holiday vacation graduation party date marathon
    half-marathon race match tournament deadline conference checkup check-up scan mri defence
    defense viva finals anniversary reunion competition show festival triathlon 5k 10k
    exhibition biopsy ultrasound transplant hearing trial ceremony christening retreat cruise
    performance viewing assessment placement midterm midterms stroke attack accident crash""")
ACHIEVEMENTS = words("""
    exam exams test degree thesis dissertation phd masters bar marathon half-marathon triathlon
    5k 10k novel book award prize medal tournament competition championship scholarship licence
    license business company promotion raise baby surgery operation accident place""")
BODY = words("""
    arm leg wrist ankle foot hand finger toe rib ribs nose collarbone knee shoulder hip elbow
    acl thumb""")

# "I live in fear", "I work at night", "I moved to the couch".
NOWHERE = words("""
    fear hope denial shame peace sin luxury chaos pain misery hell moment present past future
    world head dream dreams bubble fantasy society simulation reality shadow shadows pajamas
    pyjamas sweatpants leggings hoodies jeans bed couch sofa kitchen room bathroom desk floor
    table seat night nights home weekend weekends pace speed time times hours noon midnight dawn
    living money free fun food peanuts myself silence mode tears next step level chapter page
    topic side left right front back window door car bus train store shops party meeting call
    chat conversation internet cloud linux windows mac android iphone python constant terror
    mind life work nowhere somewhere anywhere everywhere earth mars planet moon narnia hogwarts
    rent-free wallet keys phone place morning mornings evening evenings afternoon shift shifts
    class team area country cities countries places platforms abroad general case particular
    thing""")
# "I love the idea", "I hate to say": talk about the conversation, not about a taste.
TALK = words("""
    idea ideas way plan suggestion suggestions answer response reply question point thought
    sound look vibe vibes energy enthusiasm attitude spirit name joke photo pic picture shot
    option version approach advice tip tips concept analogy example story fact part bit thing
    things stuff lot say admit ask break bother interrupt tell think know hear hearing see
    seeing help helping chat chatting talk talking life everything myself guy guys man dude
    feeling support kidding joking colors colours design style detail details effort choice
    first second last latter former time day moment chance challenge message waiting be today
    color colour theme sure post posts comment comments thread sub video reference process people
    humans round crew aspect scene line quote flair username""")
# What people like doing. Other verbs mostly lead into a remark: "I love seeing that".
ACTIVITIES = words("""
    playing going watching listening making eating drinking trying exploring spending learning
    walking collecting building growing visiting solving creating driving wearing helping
    fixing repairing restoring volunteering teaching studying shopping hanging""")
EMPTY_VERBS = words("""
    being having getting seeing hearing knowing thinking feeling saying telling using losing
    looking believing waking existing lying doing coming giving keeping playing going watching
    listening making trying spending taking wearing hanging winning""")
MUNDANE = words("""
    bed sleep work school class home store shop shops shopping supermarket toilet bathroom
    kitchen lunch dinner breakfast shower nap walk office town milk groceries coffee day morning
    nothing lot time laundry dishes homework chores mind crazy mad insane hole spiral tangent""")
# "I love the sea" names a taste, and "I love the book" does not.
SCENES = SPORTS | words("""
    beach ocean sea coast mountains hills woods forest countryside outdoors desert city rain
    snow sun sunshine cold heat dark night winter summer autumn spring stars theatre theater
    opera cinema blues dentist water library gym zoo museum pub tube subway news""")
NUISANCES = words("""
    monday morning work drama people bullshit stupidity nonsense idiot exercise commitment
    housework homework bs negativity cardio meeting responsibility effort liar lie hypocrisy
    question talk fun""")
EMPLOYERS = words("hospital bank school university council government library museum newspaper")
BUSINESSES = words("""
    business company shop store bakery cafe café restaurant bar pub studio farm startup agency
    garage salon practice clinic firm hotel brewery gallery nursery charity""")
FIRST_NAMES = words("""
    aaron adam ahmed aisha alex alice ali amir amy ana andrew andy anna ben beth carlos charlie
    chloe chris claire dan daniel dave david diego elena eli ella emily emma eric ethan eva
    fatima george hannah harry ian isaac ivan jack jacob jake james jamie jane jason jen jenny
    jess jessica joe john jon jordan jose josh juan julia kate katie kevin kim kyle laura lauren
    leah leo liam lily lisa lucas lucy luis luke marco maria mary matt max maya megan mia
    michael mike mohammed nick nina noah oliver olivia omar paul pete peter priya rachel raj
    ravi rob ryan sam sara sarah sean sofia sophie steve tim tom tyler yuki zach zoe""")
# What "I'm ..." or "my cat is ..." may go on to, with or without a capital, that is no name.
STATES = words("""
    back home fine good great ok okay sorry sure tired bored hungry sad happy sick ill busy done
    ready here late lost confused excited glad free alive awake dead sleepy cute crazy old new
    stupid dumb batman god human single married pregnant broke drunk cold hot angry mad scared
    team sir daddy weird long short hard spelled spelt common unusual boring irrelevant
    asian african european arab latino latina hispanic black white pansexual sad disappointed
    secret important names tomorrow later asap online offline well adorable""")

# A name and its short forms, where the spelling does not show that they are one.
_SHORT_FORMS = """
    william bill billy, robert bob bobby robbie, richard dick rick ricky richie, charles chuck,
    margaret peggy maggie meg, edward ed eddie ted teddy, theodore ted teddy, henry harry hank,
    james jim jimmy jamie, john jack johnny, michael mike mick mikey, thomas tom tommy, david dave,
    stephen steve stevie, andrew andy, anthony tony, joseph joe joey, jacob jake, daniel danny,
    nicholas nick nicky, samuel sammy, benjamin benny, kenneth kenny, timothy timmy, francis frank,
    lawrence larry, gerald gerry jerry, terence terry, nathan nathaniel nate, alexander sasha,
    elizabeth betty betsy libby lizzie, katherine kate katie kathy, catherine kate katie cathy,
    jennifer jenny, rebecca becky, deborah debbie, susan sue susie, patricia patty trish,
    victoria vicky, dorothy dot dottie, eleanor ellie nell, charlotte lottie, abigail abby,
    amanda mandy, cynthia cindy, josé jose pepe, francisco paco, ignacio nacho, dolores lola"""
NICKNAMES = tuple(words(group) for group in _SHORT_FORMS.split(","))
