# A page inherits its site's keys. Each line of `text` is a paragraph, or a heading if it starts with "# ".
- host: www.ledgerline.example
  name: Ledgerline
  language: en
  domain: finance
  menu: [Home, Markets, Companies, Saving, Newsletter, Sign in]
  footer: © 2024 Ledgerline. All rights reserved.
  pages:
    - path: /markets/why-bond-prices-fall
      title: Why bond prices fall when interest rates rise
      fate: kept
      text: |
        A bond is a loan that can be traded. The issuer promises to pay a fixed coupon every year and to return the principal at maturity. Because those payments never change, the only way for an old bond to compete with a new one is through its price.
        Suppose that an investor holds a ten-year government bond with a face value of $1,000 and a coupon of 3 percent. If market interest rates rise to 4 percent, nobody will pay full price for the smaller income. The price falls to about $919, the level at which a buyer earns the same yield as on a newly issued bond.
        # Measuring the risk
        Portfolio managers summarise this sensitivity in a number called duration. A fund with a duration of six years loses roughly 6 percent of its value when yields rise by one percentage point, and gains about as much when they fall. Long maturities and low coupons both raise duration, since more of the cash arrives in the distant future.
        An investor who holds a bond to maturity still receives every payment, provided that the issuer does not default. The loss is then a missed opportunity rather than a cash outflow. Banks and pension funds cannot always wait, however, and those that must sell securities to meet withdrawals turn a paper loss into a real one. This is why regulators ask lenders to test their balance sheets against a sudden tightening of monetary policy by the central bank.
    - path: /companies/reading-a-cash-flow-statement
      title: How to read a cash flow statement
      fate: kept
      text: |
        A company can report a healthy profit and still run out of money. Accountants record revenue when a sale is made, not when the customer pays, so earnings and cash may drift apart for several quarters. The cash flow statement reconciles the two, and many analysts read it before any other part of the annual report.
        The first section covers operations. It starts from net income, adds back charges such as depreciation that involve no payment, and adjusts for changes in working capital. When receivables grow much faster than sales, the firm may be offering generous credit to meet its targets, and investors should ask whether those invoices will ever be collected.
        The second section covers investment: purchases of equipment, acquisitions, and the proceeds from selling assets. Operating cash flow minus capital expenditure is known as free cash flow. A manufacturer that generates $80 million from operations and spends $50 million on its plants has $30 million left for its lenders and shareholders.
        The last section shows financing, which includes new borrowing, debt repayment, dividends and share buybacks. A dividend that exceeds free cash flow year after year is being paid from loans or reserves, and the stock market usually marks down the shares well before the board announces a cut. Comparing five years of statements reveals such patterns far better than a single strong quarter does.

- host: www.plainstatute.example
  name: Plain Statute
  language: en
  domain: law
  menu: [Home, Contracts, Injury, Housing, Courts, About us]
  footer: © 2024 Plain Statute. Terms of use and privacy notice apply.
  pages:
    - path: /contracts/what-makes-a-contract-binding
      title: What makes a contract binding
      fate: kept
      text: |
        Not every promise can be enforced in court. Under the common law, a contract arises only when one party makes a definite offer, the other accepts it, and each gives something of value in return. Lawyers call that exchange consideration, and its absence explains why a promise to make a gift is generally not binding.
        Acceptance must match the offer. A reply that changes the price or the delivery date is a counter-offer, which rejects the original terms. Judges decide whether the parties agreed by asking what a reasonable person would have understood from their words and conduct, not what either of them privately intended.
        # When writing is required
        Most oral agreements are valid, although they are harder to prove at trial. The statute of frauds makes exceptions for sales of land, guarantees of another person's debt, and agreements that cannot be performed within a year. In most American states, § 2-201 of the Uniform Commercial Code adds sales of goods for $500 or more.
        A defendant who is sued for breach may argue that the agreement was obtained by fraud or duress, or that its purpose was illegal. If no defence succeeds, the usual remedy is an award of damages that puts the plaintiff in the position that performance would have produced. Courts order specific performance only when money would be inadequate, and a claim filed after the limitation period has expired will be dismissed whatever its merits.
    - path: /injury/proving-negligence
      title: The four elements of a negligence claim
      fate: kept
      masked: [clinic@plainstatute.example, (202) 555-0143]
      text: |
        A plaintiff who sues for negligence must prove four things: that the defendant owed a duty of care, that the duty was breached, that the breach caused harm, and that the law recognises the harm as damage. The standard of proof in a civil case is the preponderance of the evidence, which is lower than the standard in a criminal prosecution.
        Whether a duty exists is a question of law for the judge. Whether it was breached is usually left to the jury, which compares the conduct in question with that of a reasonably careful person. In many jurisdictions, violating a safety statute establishes the breach without further argument.
        Causation has two parts. The court first asks whether the injury would have happened but for the defendant's act. It then asks whether that kind of injury was a foreseeable result, because liability does not extend to every remote consequence of a careless moment. Appellate courts have spent more than a century refining this boundary.
        Even a successful claim may be reduced. Most states apply comparative fault, under which an award falls in proportion to the plaintiff's own share of the blame. Deadlines for filing a lawsuit are strict, and claims against a public authority often require written notice within months. Readers who cannot afford an attorney can reach our legal aid clinic at clinic@plainstatute.example or on (202) 555-0143.

- host: www.wardnotes.example
  name: Ward Notes
  language: en
  domain: medical
  menu: [Home, Conditions, Medicines, Tests, Prevention, Contact]
  footer: © 2024 Ward Notes. All rights reserved.
  disclaimer: >-
    This article is for general information only and does not replace the advice of your own doctor, who knows your
    history and should be consulted before you start or stop any treatment.
  pages:
    - path: /conditions/high-blood-pressure
      title: How high blood pressure is diagnosed and treated
      fate: kept
      text: |
        Blood pressure is the force that circulating blood exerts on the walls of the arteries. When it stays high for years, the vessels stiffen and the heart muscle thickens, which raises the risk of stroke, heart failure and chronic kidney disease. Most patients feel nothing until such damage has been done.
        A single reading is not enough for a diagnosis, because pain, caffeine and anxiety all raise the pressure for a short time. Many guidelines define hypertension as repeated clinic readings ≥ 140/90 mmHg, confirmed by measurements at home or by a monitor worn for 24 hours. Blood and urine tests then look for diabetes and for early kidney injury.
        # Treatment
        Eating less salt, losing excess weight and drinking less alcohol can each lower the systolic pressure by several points. When that is not sufficient, physicians usually prescribe an ACE inhibitor, a calcium channel blocker or a thiazide diuretic. Two drugs at low doses often work better, and cause fewer side effects, than one drug at its maximum dose.
        Follow-up matters as much as the first prescription. ACE inhibitors can cause a dry cough and must be avoided in pregnancy, while diuretics may disturb the levels of sodium and potassium. Clinical trials show that lowering the systolic pressure by 10 mmHg prevents about one in five major cardiovascular events, but the protection lasts only as long as the therapy continues.
    - path: /medicines/antibiotic-resistance
      title: Why antibiotics stop working
      fate: kept
      text: |
        Antibiotics cure infections by attacking structures that bacteria have and human cells lack. Penicillin, for example, prevents the microbe from building its cell wall. Viruses have no such wall, which is why these medicines do nothing for colds, influenza or most sore throats.
        Resistance is a product of natural selection. Among the billions of bacteria in a patient, a few may carry a gene that destroys the drug or pumps it out of the cell. Each course of treatment kills their susceptible neighbours and leaves the survivors room to multiply. The genes can also pass between species on small rings of DNA called plasmids.
        The consequences are most serious in hospitals, where surgery, chemotherapy and intensive care all depend on the control of infection. A patient with resistant pneumonia or sepsis may wait days for an effective therapy, and the remaining options are often more toxic to the kidneys. Laboratories therefore grow a culture from blood or urine and test which agents still stop its growth.
        Doctors slow the spread by choosing the narrowest drug that will work and by prescribing it for no longer than the clinical evidence supports. Vaccination and hand washing help too, since a disease that never occurs needs no treatment. Patients can do their part by following the prescribed dose and returning leftover tablets to a pharmacy.
    - path: /conditions/iron-deficiency-anaemia
      title: Understanding iron deficiency anaemia
      fate: kept
      text: |
        Red blood cells carry oxygen with the help of haemoglobin, a protein built around atoms of iron. When the body's stores run low, the bone marrow produces smaller and paler cells. Typical symptoms are tiredness, shortness of breath on the stairs, palpitations and brittle nails, although a slow decline can go unnoticed for months.
        The diagnosis rests on a blood count and a measurement of ferritin, which reflects the amount of iron in storage. A result below 30 µg per litre strongly suggests a deficiency. Inflammation raises ferritin, so clinicians interpret a normal value with caution in patients who have arthritis, an infection or liver disease.
        Finding the cause is the more important step. Heavy periods and pregnancy account for most cases in younger women. In men and in women after the menopause, doctors look for hidden bleeding from an ulcer or a bowel tumour, usually by endoscopy, and test for coeliac disease, which impairs absorption in the small intestine.
        # Treatment
        Most people recover with one tablet of ferrous sulfate a day, or every other day if it causes nausea or constipation. The haemoglobin level should rise within four weeks, and the supplement is continued for about three months after it returns to normal. An intravenous infusion is reserved for those who cannot absorb or tolerate oral medication.

- host: www.fieldandsky.example
  name: Field and Sky
  language: en
  domain: other
  menu: [Home, Earth, Space, Wildlife, Photographs, Subscribe]
  footer: © 2024 Field and Sky magazine.
  pages:
    - path: /earth/what-causes-the-tides
      title: What causes the tides
      fate: kept
      text: |
        The Moon pulls on every part of the Earth, but it does not pull on every part equally. Water on the near side is attracted a little more strongly than the planet's centre, and water on the far side a little less. The difference stretches the oceans into two bulges, and most coasts pass through both of them each day.
        While the Earth turns, the Moon moves along its orbit, so a given beach needs 24 hours and 50 minutes to face it again. That is why high water arrives almost an hour later from one morning to the next.
        The Sun has a similar effect, slightly less than half as strong. At new and full moon the two bodies line up and produce the large spring tides, whose name has nothing to do with the season. A week later they pull at right angles, and the result is the modest range of the neap tides.
        Geography does the rest. Continents block the bulges and send the water sloshing around each ocean basin like tea in a cup. The nearly enclosed Mediterranean rises by only a few tens of centimetres, whereas the Bay of Fundy in Canada, whose natural rhythm almost matches that of the tide, can rise by sixteen metres. Over millions of years, the friction of all this moving water has gradually lengthened the day.
    - path: /wildlife/how-birds-navigate
      title: How migrating birds find their way
      fate: kept
      text: |
        Every autumn, billions of birds leave their breeding grounds and fly to places that many of them have never seen. A young cuckoo makes the journey from Europe to central Africa alone, weeks after its parents have gone. It inherits a direction and a rough distance, and it holds its course with the help of at least three compasses.
        By day, birds use the position of the Sun, corrected by an internal clock. By night they use the stars. Experiments in planetariums showed that nestlings watch the sky rotate and learn which point stays still; when researchers made the artificial sky turn around a different star, the birds later set off in the wrong direction.
        The third compass is magnetic. Robins appear to sense the angle at which the Earth's field enters the ground, probably through a pigment in the eye that reacts to blue light. This tells them which way leads to the pole and which to the equator, even under heavy cloud.
        Experience adds a map to these instruments. Adult starlings that were caught in the Netherlands and released in Switzerland corrected for the detour and reached their usual winter quarters, while the juveniles kept their original heading and ended up as far away as Spain. Coastlines, rivers and even smells all seem to become landmarks over a lifetime of travel.

- host: www.wardnotes.example
  name: Ward Notes
  language: en
  domain: medical
  pages:
    - path: /leaflets/taking-warfarin.pdf
      layout: pdf
      cld2: null
      title: Taking warfarin safely
      removed: [Page 1 of 1]
      fate: kept
      text: |
        Warfarin is an anticoagulant, a medicine that makes the blood slower to clot. Doctors prescribe it to patients with atrial fibrillation, a mechanical heart valve or a clot in a vein of the leg or the lung. It blocks the liver's use of vitamin K, which several clotting factors need, so its full effect appears only after some days of treatment.
        # Finding the right dose
        Patients differ widely in the dose that they need. The clinic therefore takes a blood test, the international normalised ratio, and adjusts the tablets until the result lies in the target range, which for most conditions is 2.0-3.0. Tests are frequent at first. Once the result is stable, they may be several weeks apart.
        Many antibiotics, antifungal drugs and painkillers change the effect of warfarin, and so do sudden changes in diet or in the use of alcohol. Tell the doctor or the pharmacist about the treatment before starting any other medicine, and before surgery or dental work.
        # When to seek help
        Bleeding is the main side effect. Small bruises are common, but black stools, blood in the urine, a severe headache or any blow to the head call for urgent medical care. A patient who misses a dose should make a note of it for the nurse, and should never take a double dose on the next day.
