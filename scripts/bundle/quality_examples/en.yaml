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
  powerful proven smart savvy exceptional unparalleled stunning thrive wellness lifestyle goals needs unique options
  factors key offers offering provides providing helps helping supports promotes promoting making allowing potential
  various diverse range understand choose choosing right your stay confidence confidently peace matters genuinely
  quietly practical typically commonly consistent consistently meaningful breakdown checklist beginners beginner mistakes
  step steps frequently disclaimer informational affiliate commission verdict solutions seeking looking today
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
