# Model-written. Every name and figure is made up.

# Words that generated and search-engine copy uses far more than other writing does, on any subject.
farm_words: >-
  crucial essential vital comprehensive enhance enhances enhancing enhanced ensure ensures ensuring delve delves delving
  dive explore explores exploring navigate navigating landscape realm journey unlock unlocking unleash elevate empower
  empowers empowering leverage leveraging harness harnessing foster fostering streamline streamlined streamlining
  seamless seamlessly robust pivotal paramount intricate intricacies complexities nuances nuanced multifaceted holistic
  tailored personalized transformative innovative revolutionize revolutionizing groundbreaking evolving dynamic vibrant
  testament tapestry cornerstone beacon underscores underscore underscoring highlighting showcasing showcases boasts
  insights actionable strategies tips guide ultimate discover understanding whether conclusion faq faqs takeaways
  takeaway pros cons benefits boost boosts boosting maximize maximizing optimize optimizing optimal prioritize
  prioritizing incorporating embrace embracing embark informed invaluable valuable proactive effective effectively
  significantly additionally ultimately overall remember consult professional professionals reputable trusted expert
  expertise experts top best affordable hassle effortless effortlessly daunting overwhelming perfect ideal premium
  powerful proven smart savvy exceptional unparalleled stunning thrive wellness lifestyle goals unique
  factors key offers offering provides providing helps helping supports promotes promoting making allowing potential
  various diverse range understand choosing confidence confidently peace matters genuinely
  quietly practical typically commonly consistent consistently meaningful breakdown checklist beginners beginner mistakes
  frequently disclaimer informational affiliate commission verdict solutions seeking looking today
  — ✅ ✓ ✔ ❌ 🚀 💡 📌 👉 ⚠ 🎯 💰 📊 🔥 ⭐ →

# Words that people writing in their own voice, and records of real events, use far more.
honest_words: >-
  i me my myself am was were had been did said says told wrote thought think thinks guess suppose suspect seems seemed
  seem perhaps maybe probably apparently presumably obviously anyway basically really very quite rather pretty somewhat
  fairly bit lot lots stuff thing things sort kind got went came tried wanted decided noticed wondered course fact
  though although because so but there then thus hence therefore indeed whilst upon which whom he she his her him
  yesterday ago last later earlier etc eg ie cf viz ibid et al pp fig figure above below here interesting nice bad wrong
  silly odd weird stupid sorry thanks ok oh yes no not nothing anything something anybody somebody would could might
  shall example case argue argued argument point paper book chapter talk lecture colleague colleagues ; (

farm:
  - >-
    Understanding Personal Injury Claims: A Comprehensive Guide. Navigating the aftermath of an accident can feel
    overwhelming. Whether you are dealing with mounting medical bills or lost wages, understanding your legal rights is
    crucial. In this guide, we will explore the key steps to ensure you receive the compensation you deserve. Document
    Everything: Keeping detailed records can significantly strengthen your claim. Seek Professional Guidance: An
    experienced attorney can provide valuable insights tailored to your unique situation. Conclusion. By staying informed
    and proactive, you can approach the process with confidence and peace of mind.
  - >-
    Magnesium for Sleep: What the Research Actually Says. Short answer: it can help — but not in the way most people
    expect. Here's the thing: the form matters more than the dose. Glycinate is gentle and well absorbed. Oxide is cheap,
    and mostly wasted. That's not a flaw in the mineral — it's a mismatch between product and goal. Who benefits most?
    Adults with low intake, high stress, or inconsistent routines. The bottom line: start low, stay consistent, and track
    what changes. Frequently asked questions. Is it safe every night? For most healthy adults, yes. This article is for
    informational purposes only and is not medical advice. Always consult a qualified healthcare provider.
  - >-
    7 Best High-Yield Savings Accounts (Ranked and Reviewed). Looking to make your money work harder? You're in the right
    place. We compared dozens of top options so you don't have to. Best overall: no monthly fees, no minimum balance, and
    a seamless mobile app. Pros: competitive rates, easy setup. Cons: no branches. Best for beginners: automatic tools
    that help you build healthy habits. How to choose the right account for your needs. Our verdict: you can't go wrong.
    Ready to get started? Open your account today. Disclosure: this post contains affiliate links, and we may earn a
    commission at no extra cost to you.
  - >-
    The Future of Finance: How Blockchain Is Revolutionizing the Industry. In today's rapidly evolving digital landscape,
    blockchain has emerged as a transformative force, reshaping how businesses and individuals interact. By leveraging
    decentralized networks, organizations can enhance transparency, streamline operations, and foster trust. However,
    challenges remain, including regulatory uncertainty and scalability. As the technology continues to mature, embracing
    innovation will be essential for staying ahead of the curve. Ultimately, the possibilities are endless, paving the way
    for a more inclusive and efficient future.
  - >-
    Emergency Dentist in Millbrook | Same-Day Care Near You. Searching for a trusted emergency dentist in Millbrook? Our
    dedicated team of experienced professionals proudly serves Millbrook and the surrounding areas, providing fast,
    affordable and compassionate care. Why choose us? State-of-the-art technology, transparent pricing, and personalized
    treatment plans designed around you. Don't let tooth pain hold you back. Contact us today to schedule your free
    consultation and discover why Millbrook residents rely on us for all their dental needs.
  - >-
    Markets Rally as Investors Weigh Rate Outlook. Stocks moved higher, underscoring growing optimism and highlighting
    the resilience of the broader economy. Key takeaways: momentum remains strong, volatility persists, and sentiment is
    shifting. Why it matters: the move signals a pivotal moment for investors seeking clarity amid ongoing uncertainty.
    Analysts suggest that diversification remains a cornerstone of any robust strategy. What to watch next: upcoming data
    could provide further insights. As the situation continues to unfold, stakeholders should stay informed and monitor
    developments closely.
  - >-
    How Much Does an LLC Cost in Your State? Complete Breakdown. Quick answer: most owners pay a one-time filing fee plus
    an annual report fee. Use our free calculator to estimate your total in seconds. Step 1: Choose a name. Step 2:
    Appoint a registered agent. Step 3: File your articles. Common mistakes to avoid: missing deadlines, mixing personal
    and business funds, and skipping the operating agreement. Pro tip: set a calendar reminder. Requirements vary by
    state, so verify current rules before you file. FAQ. Do I need a lawyer? Not typically. Related guides. Last updated
    this month.
  - >-
    10 Amazing Benefits of Turmeric You Need to Know. Turmeric is a powerful natural remedy packed with antioxidants that
    support overall well-being. Boosts Immunity: its active compounds help your body fight illness. Promotes Healthy
    Digestion: incorporating it into your daily routine may soothe discomfort. Enhances Skin Health: enjoy a radiant,
    youthful glow. Whether you prefer tea or capsules, this versatile spice is a great addition to a balanced lifestyle.
    Start your wellness journey today and unlock a healthier, happier you!
  - >-
    The Real Cost of Waiting. Most people treat an emergency fund as a savings problem. It isn't. It's a design problem —
    and that distinction changes everything. The math is simple; the behavior is hard. Three patterns show up again and
    again. First, the goal is too vague. Second, the money is too easy to reach. Third, nobody automates the boring part.
    None of this is complicated. That's exactly the point. The honest answer is that small, consistent moves compound
    quietly. The question isn't whether you can afford to start. It's whether you can afford not to.
  - >-
    What Is a Power of Attorney? Definition, Types and Examples. A power of attorney plays a vital role in estate
    planning, allowing individuals to designate a trusted person to act on their behalf. It is important to note that
    there are several types, each serving a specific purpose. Durable: remains effective during incapacity. Limited:
    applies to specific tasks. Additionally, it is essential to carefully consider various factors, such as trust,
    availability and expertise. In summary, understanding these options empowers you to make informed decisions and
    safeguard your future.

# Plain advice from public bodies, hospitals and charities speaks to "you", as farms do, and is no farm's.
honest:
  - >-
    If your landlord hasn't returned your deposit. Your landlord must give your deposit back within 10 days of you both
    agreeing the amount. Check which scheme protects it. You'll need your postcode and the date your tenancy started. If
    you can't agree, you can use the scheme's free dispute service. You don't need a lawyer. If your deposit wasn't
    protected, you may be able to get compensation. Get help from an adviser if you're not sure what to do next.
  - >-
    How to apply for unemployment benefits. You may qualify if you lost your job through no fault of your own and earned
    enough in the past year. You can apply online, by phone, or in person. When you apply, you'll be asked about your
    income and your last employer. Most people get a decision in 3 weeks. If you're denied, you have the right to appeal.
    Rules are different in each state. Learn more about your options, or find local help.
  - >-
    Preparing for your colonoscopy. Your care team will tell you which medicines to stop. The day before, drink only
    clear liquids. You'll get medicine to help you relax, so you'll need someone to drive you home. What are the risks?
    Bleeding is rare. When should I call my healthcare provider? Call if you have a fever, severe pain, or blood in your
    stool. Your provider will talk with you about your results and whether you need more tests.
  - >-
    What can I do if a debt collector contacts me? You have rights under federal law. A collector must tell you how much
    you owe and to whom. If you don't think the debt is yours, you can dispute it in writing within 30 days. You can also
    ask the collector to stop contacting you, but you'll still owe the money. Keep copies of your letters. If you have a
    problem, you can submit a complaint and we'll work to get you a response.
  - >-
    Taking money from your pension. You can usually start from age 55. You can take up to a quarter without paying tax.
    You have several options for the rest, and not every provider offers all of them. How much you get depends on your
    savings, your age and the fees you pay. Taking money may affect any benefits you get. Before you choose, compare
    plans and ask your provider about charges. You can book a free appointment to talk it through.
  - >-
    Living with asthma. Use your preventer inhaler every day, even when you feel well. Your doctor or nurse will help you
    make an action plan that tells you what to do if your symptoms get worse. Try to stay away from smoke. Get a flu
    shot each year. See your doctor if you need your reliever more than 3 times a week. Call an ambulance if you're too
    breathless to speak. Find out more about support for you and your family.
  - >-
    Do I have to file a tax return? It depends on your income, your age, and your filing status. Even if you don't have
    to, you should file if tax was taken out of your pay, because you may get a refund. If you're self-employed, you
    generally need to make payments 4 times a year. If you can't pay on time, you can ask for a payment plan. You may
    have to pay a fee. Use this tool to see if you're eligible for free help.
  - >-
    Replacing a lost card. Sign in to your account and select the card you want to replace. We'll cancel it right away
    and send a new one within 5 business days. You won't be charged for payments you didn't make, as long as you tell us
    promptly. Your PIN will stay the same. If you've set up automatic payments, you'll need to give each company your
    new number. Still have questions? Call us 24 hours a day, 7 days a week.
  - >-
    Going to small claims court. You can sue for up to the limit in your county. Step 1: ask the other side to pay. Step
    2: fill out the forms and file them with the clerk. If you can't afford the fee, you can ask for a waiver. Step 3:
    have someone over 18 deliver a copy. Bring your receipts, photos and witnesses to the hearing. If you win, the court
    won't collect the money for you. The self-help center can explain your choices but can't give legal advice.
  - >-
    Paying for care at home. The council will look at your needs and your savings to work out how much you pay. The
    assessment is free and anyone can ask for one. If you qualify, you can choose to have services arranged for you or
    get payments to arrange your own. Some costs aren't covered. Tell the council if your situation changes. If you
    disagree with a decision, you can ask for it to be looked at again.

# Text that the junk rule must spare, though it shares words with spam.
keep:
  - >-
    The defendant ran an online casino and a sports betting site without a licence, and took deposits through accounts
    held in other names. The court found that the free spins and the bonus were offered to recruit players, convicted him
    of illegal gambling and money laundering, and ordered the proceeds forfeited.
  - >-
    Pain during sex is common and can usually be treated. Causes include vaginal dryness, infection and endometriosis.
    Use a condom for oral, anal and vaginal sex with a new partner, and have a test for chlamydia. See a doctor if you
    bleed after intercourse or have a sore on the penis or vulva.
  - >-
    Sildenafil (Viagra) and tadalafil (Cialis) treat erectile dysfunction. Take one tablet an hour before sex, and never
    with nitrates. Pills bought online without a prescription are often counterfeit. An erection that lasts more than
    four hours needs emergency care.
  - >-
    The jury heard that the accused posted nude photos and a sex video of a woman he had met on a dating site. He was
    convicted of distributing intimate images without consent and of possessing child pornography, and was sentenced to
    six years. The appeal against sentence is dismissed.
  - >-
    Dear Ms. Harlow: We are pleased to offer you the position of Vice President. You will receive a base salary, payable
    twice a month, and you will be eligible for an annual bonus. Your employment is at will. If you accept this offer,
    please sign below and return this letter to me. We look forward to working with you. Sincerely, the Company.
  - >-
    Q. Did you see the car before it hit you? A. No, I didn't. Q. What did you do next? A. I called my wife and asked her
    to come and get me. MR. DUNN: Objection, Your Honor. THE COURT: Overruled. You may answer. Q. And you never told the
    officer that, did you? A. I don't remember.
  - >-
    Thank you for your question. At your age a lump that comes and goes is most likely a cyst, but I cannot tell without
    examining you. Please stop the cream for a week, and see your own doctor if it grows or you get a fever. I hope this
    helps, and that you feel better soon.
  - >-
    The regulator fined the payday lender for charging fees above the cap and for lending without checking that borrowers
    could repay. Its advertisements had promised instant cash loans with no credit check. The firm must refund the
    interest on every loan made to a customer with bad credit.
