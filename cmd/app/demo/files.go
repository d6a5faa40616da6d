package demo

import "github.com/claimdesk/claimdesk/ports"

// file is one sample claim: where it has got to, and how many days ago it was signed.
type file struct {
	first, last, street, city, state, zip string
	peril, story, carrier                 string
	// estimate is the firm's, in dollars. The carrier's figures follow from it.
	estimate  int64
	fee       int
	emergency bool
	age       int
	stage     ports.Stage
}

const (
	citizens  = "Citizens Property Insurance Corporation"
	edison    = "Edison Insurance Company"
	universal = "Universal Property & Casualty Insurance Company"
	integrity = "American Integrity Insurance Company"
	loneStar  = "Brazos Valley Mutual"
)

var files = []file{
	{"Walt", "Greer", "1200 Citrus Way", "Naples", "FL", "34102", "Water", "A dishwasher supply line burst overnight and soaked the kitchen and hall.", edison, 38_420, 20, false, 205, ports.Closed},
	{"Inés", "Carvalho", "63 Royal Palm Dr", "Punta Gorda", "FL", "33950", "Wind", "Wind took the ridge caps and the pool cage.", citizens, 61_870, 10, true, 170, ports.Closed},
	{"Gordon", "Abara", "4417 Live Oak Trl", "Waco", "TX", "76708", "Hail", "Golf-ball hail damaged the roof, gutters and condenser.", loneStar, 44_310, 10, false, 128, ports.Settlement},
	{"José", "Muñoz", "418 Heron Ct", "Cape Coral", "FL", "33904", "Hurricane", "The storm opened the roof over the living room; ceilings came down in three rooms.", edison, 92_418, 20, true, 104, ports.Settlement},
	{"Priya", "Raman", "9 Shore Rd", "Sarasota", "FL", "34236", "Fire", "A dryer fire gutted the laundry room and sent smoke through the house.", universal, 127_650, 15, false, 78, ports.Settlement},
	{"Dana", "O'Neal", "77 Palmetto Ave", "Fort Myers", "FL", "33901", "Water", "A cast-iron drain failed under the slab.", citizens, 48_632, 20, false, 61, ports.Negotiation},
	{"Marcus", "Bell", "3305 Osprey Ln", "Tampa", "FL", "33611", "Wind", "An oak limb came through the garage roof.", integrity, 33_980, 20, false, 52, ports.Negotiation},
	{"Lucille", "Tran", "812 Bluebonnet St", "Temple", "TX", "76502", "Hail", "Hail cracked the skylights and bruised the shingles.", loneStar, 27_540, 10, false, 41, ports.Estimating},
	{"Omar", "Haddad", "150 Banyan Blvd", "Bonita Springs", "FL", "34135", "Water", "The upstairs air handler overflowed into the ceiling below.", universal, 22_760, 20, false, 36, ports.Estimating},
	{"Ruth", "Sorensen", "26 Egret Cir", "Venice", "FL", "34285", "Lightning", "A strike split the chimney and burned out the wiring.", integrity, 19_300, 20, false, 30, ports.Canceled},
	{"Calvin", "Whitaker", "5190 Mangrove Pt", "Port Charlotte", "FL", "33952", "Water", "A toilet supply line failed while the owners were away.", citizens, 31_150, 20, false, 19, ports.Inspecting},
	{"Mei", "Lin", "701 Sabal Ct", "Estero", "FL", "33928", "Wind", "Wind drove rain in around the sliding doors.", edison, 16_480, 20, false, 15, ports.Inspecting},
	{"Anthony", "Russo", "88 Pelican Way", "Marco Island", "FL", "34145", "Fire", "A grill fire spread to the lanai and soffit.", universal, 54_200, 15, false, 9, ports.CarrierContacted},
	{"Grace", "Adeyemi", "2046 Coral Ter", "Cape Coral", "FL", "33990", "Water", "The water heater split and flooded the garage and hall.", integrity, 14_900, 20, false, 4, ports.Documenting},
	{"Eli", "Navarro", "335 Cypress St", "Fort Myers", "FL", "33908", "Wind", "Shingles are off the south slope. The contract is out for signature.", citizens, 21_000, 20, false, 1, ports.Intake},
}
