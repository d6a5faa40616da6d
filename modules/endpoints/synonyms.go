package endpoints

import "strings"

// synonyms gives each keyword the others that people use for the same thing.
var synonyms = func() map[string][]string {
	const groups = `check cheque payment payout paid
		carrier insurer insurance underwriter
		policyholder client customer insured homeowner claimant
		contact person people
		lead prospect enquiry inquiry
		document file attachment pdf paperwork photo picture scan
		task todo reminder
		note comment memo
		email mail message
		inspection visit walkthrough
		appointment meeting calendar
		deadline due statute limitation
		stage status phase
		estimate quote xactimate
		invoice bill
		fee commission
		cost expense
		mortgagee mortgage lender bank
		attorney lawyer
		member staff colleague employee user
		delete deletion remove erase
		update change edit correct modify reschedule postpone
		create add new`
	all := map[string][]string{}
	for group := range strings.Lines(groups) {
		words := keywords(group)
		for _, word := range words {
			all[word] = words
		}
	}
	return all
}()
