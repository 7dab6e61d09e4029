// Drives the Go client, as tests/clients/driver.py describes.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	saltern "github.com/saltern/saltern/client/go"
)

func answer(client *saltern.Client, operation, password, stored, width string) (outcome, value string) {
	length, _ := strconv.Atoi(width)
	options := []saltern.CallOption{saltern.MaxHashLength(uint32(length))}
	if operation == "check" {
		options = append(options, saltern.SkipUpgrade())
	}
	var err error
	if operation == "hash" {
		outcome = "hash"
		value, err = client.Hash(context.Background(), password, options...)
	} else {
		outcome = "match"
		value, err = client.Verify(context.Background(), password, stored, options...)
	}
	var failure *saltern.Error
	switch {
	case err == nil:
		return outcome, value
	case errors.Is(err, saltern.ErrMismatch):
		return "mismatch", value
	case !errors.As(err, &failure):
		panic(err)
	case errors.Is(err, saltern.ErrInvalidRequest):
		return "invalid", string(failure.Reason)
	case errors.Is(err, saltern.ErrRefused):
		return "refused", string(failure.Reason)
	case errors.Is(err, saltern.ErrUnavailable):
		return "unavailable", string(failure.Reason)
	}
	return "other", string(failure.Reason)
}

func main() {
	timeoutMs, _ := strconv.Atoi(os.Args[2])
	options := saltern.Options{Address: os.Args[1], Timeout: time.Duration(timeoutMs) * time.Millisecond}
	if tls := os.Args[3:]; len(tls) > 0 {
		options.TLS = &saltern.TLS{CA: tls[0], Cert: tls[1], Key: tls[2], ServerName: tls[3]}
	}
	client, err := saltern.New(options)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	var calls sync.WaitGroup
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		field := strings.Split(lines.Text(), "\t")
		calls.Go(func() {
			var outcome, value string
			for left, _ := strconv.Atoi(field[5]); left > 0; left-- {
				outcome, value = answer(client, field[1], field[2], field[3], field[4])
			}
			fmt.Printf("%s\t%s\t%s\n", field[0], outcome, value)
		})
	}
	calls.Wait()
}
