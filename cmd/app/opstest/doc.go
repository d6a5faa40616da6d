// Package opstest tests the running of a server: HTTPS, replicas, outages, logs, metrics and the doctor.
package opstest
