package webhooks_test

import (
	"encoding/pem"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

type scenario struct {
	name string
	play func(*testing.T, scene)
}

// The scenarios move the clock and restart, so they take turns on one server, which is slow to make.
func TestWebhooks(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		scenarios := []scenario{
			{"EveryEventArrivesWithTheRecordThatTheAPIGives", everyEventArrivesWithTheRecordThatTheAPIGives},
			{"ADeliveryIsSignedAndCanBeResent", aDeliveryIsSignedAndCanBeResent},
			{"AChangeThatRollsBackSendsNothing", aChangeThatRollsBackSendsNothing},
			{"AChangeCommittedBeforeAStartIsDelivered", aChangeCommittedBeforeAStartIsDelivered},
			{"AChangeMadeByAnotherProcessIsDelivered", aChangeMadeByAnotherProcessIsDelivered},
			{"ARequestCutShortByShutdownIsMadeAgainAndNotCounted", aRequestCutShortByShutdownIsMadeAgainAndNotCounted},
			{"SevenAttemptsOverHoursAndThenThreeDaysOfFailure", sevenAttemptsOverHoursAndThenThreeDaysOfFailure},
			{"FiftyFailuresInARowSwitchAWebhookOffAndLoseNothing", fiftyFailuresInARowSwitchAWebhookOffAndLoseNothing},
			{"NothingIsSentForALapsedFirm", nothingIsSentForALapsedFirm},
			{"ASlowReceiversBacklogDelaysNoOtherReceiver", aSlowReceiversBacklogDelaysNoOtherReceiver},
			{"AFirmHasTenWebhooksHoweverManyAskAtOnce", aFirmHasTenWebhooksHoweverManyAskAtOnce},
			{"OnlyOwnersAndAdminsManageWebhooksAndADeletedOneIsSilent", onlyOwnersAndAdminsManageWebhooksAndADeletedOneIsSilent},
		}
		if database == apptest.SQLite { // a second database would show nothing more
			scenarios = append(scenarios, []scenario{
				{"TheSecretIsShownOnceAndKeptNowhereInTheClear", theSecretIsShownOnceAndKeptNowhereInTheClear},
				{"BadSettingsStopTheStart", badSettingsStopTheStart},
				{"TheGuardHoldsAtSaveAndAtEachConnection", theGuardHoldsAtSaveAndAtEachConnection},
				{"AnUntrustedCertificateOrAnotherServerSecretFailsWithTheReason", anUntrustedCertificateOrAnotherServerSecretFailsWithTheReason},
			}...)
			// This one only waits, so it does so beside the others, without taking one of the runner's parallel places.
			var waiting sync.WaitGroup
			defer waiting.Wait()
			server := trustingServer(t, database)
			waiting.Go(func() { scenario{"AReceiverHasTenSeconds", aReceiverHasTenSeconds}.run(t, server) })
		}
		server := trustingServer(t, database)
		for _, scenario := range scenarios {
			scenario.run(t, server)
		}
	})
}

func trustingServer(t *testing.T, database string) *apptest.Server {
	t.Helper()
	caFile := filepath.Join(t.TempDir(), "ca.pem") // every httptest server has the same certificate
	certificate := &pem.Block{Type: "CERTIFICATE", Bytes: newReceiver(t, http.StatusOK).Certificate().Raw}
	if err := os.WriteFile(caFile, pem.EncodeToMemory(certificate), 0o600); err != nil {
		t.Fatal(err)
	}
	return apptest.NewServer(t, database, func(c *app.Config) {
		c.Webhooks = app.WebhooksConfig{Allow: []string{"127.0.0.0/8"}, CAFile: caFile}
	})
}

func (scenario scenario) run(t *testing.T, server *apptest.Server) {
	t.Helper()
	t.Run(scenario.name, func(t *testing.T) {
		server.Clock.Set(apptest.Start)
		firm := server.NewFirm(t)
		s := scene{Firm: firm, receiver: newReceiver(t, http.StatusNoContent), t: t, claim: firm.NewClaim(Args{"policyholder_last_name": "Muñoz"})}
		defer s.strike(server.Config)
		scenario.play(t, s)
	})
}

// strike puts the server's settings back, and leaves no retry for a receiver that has closed.
func (s scene) strike(settings app.Config) {
	for _, id := range s.Owner.Do("list_webhooks", nil).Get("data.#.id").Array() {
		s.Owner.Do("delete_webhook", Args{"webhook_id": id.Str})
	}
	if config := &s.Firm.Config; s.t.Failed() || config.Mail != settings.Mail || !reflect.DeepEqual(config.Webhooks, settings.Webhooks) {
		*config = settings
		s.Restart(s.t)
	}
}
