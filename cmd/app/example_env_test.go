package app_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/core"
)

func TestTheExampleSettingsNameEveryFlag(t *testing.T) {
	t.Parallel()
	example, err := os.ReadFile("../../configs/example.env")
	if err != nil {
		t.Fatal(err)
	}
	var config app.Config
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	config.Flags(flags)
	flags.String("addr", app.DefaultAddr, "the serve command's own")
	for _, line := range regexp.MustCompile(`(?m)^#?CLAIMDESK_(\w+)=(.*)$`).FindAllStringSubmatch(string(example), -1) {
		if err := flags.Set(strings.ToLower(strings.ReplaceAll(line[1], "_", "-")), line[2]); err != nil {
			t.Errorf("%s: %v", line[0], err)
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed {
			t.Errorf("configs/example.env lacks --%s", flag.Name)
		}
	})
	if config.Usage.BotPrice != 9*core.Dollar || flags.Set("bot-price", "-1") == nil {
		t.Error("the example's price should be 9 dollars, and a negative one refused")
	}
}
