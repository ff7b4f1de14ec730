package io.mqlab.engine.judge;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.result.run.Throughput;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a reader must know of how the application ran. None of it changes the verdict. */
final class AppCaveats {
  private static final double KEPT_UP = 0.9;

  private final AppAccount account;
  private final List<Finding> findings = new ArrayList<>();

  private AppCaveats(AppAccount account) {
    this.account = account;
  }

  static List<Finding> of(AppAccount account) {
    AppCaveats caveats = new AppCaveats(account);
    account.seen.instances().forEach(caveats::aboutItsProcesses);
    if (account.seen.idle() == null) {
      caveats.aboutItsResults();
    }
    return caveats.findings;
  }

  private void aboutItsProcesses(AppSeen.Instance instance) {
    String name = instance.name();
    List<AppSeen.Exit> exits = instance.exits();
    if (!exits.isEmpty() && account.seen.idle() == null) {
      AppSeen.Exit last = exits.get(exits.size() - 1);
      warn(
          "app-exited",
          name,
          "%s exited by itself %s, and was started again. The last was %s, with the code %s."
              .formatted(
                  name,
                  Words.count(exits.size(), "time"),
                  last.atMs() < 0 ? "before the load" : "at " + Words.seconds(last.atMs()),
                  last.code()),
          "See logs/" + name + ".log.");
    }
    if (instance.ignoredStop()) {
      warn(
          "app-ignored-sigterm",
          name,
          name
              + " did not stop in time after SIGTERM, and was killed, as a deployment would kill"
              + " it.",
          "On SIGTERM, finish the work in hand and exit.");
    }
    if (instance.wentToBackground()) {
      warn(
          "app-in-background",
          name,
          "The command of %s ended and left processes in the background. mqlab took those for the application, and cannot see their exit codes."
              .formatted(name),
          "Run it in the foreground.");
    }
    if (instance.leftOutBytes() > 0) {
      warn(
          "app-log-flood",
          name,
          "%s flooded its log, of which the start and the end are kept and %s left out. Reading it slowly may have held the application up."
              .formatted(name, Words.bytes(instance.leftOutBytes())),
          null);
    }
  }

  private void aboutItsResults() {
    AppSeen seen = account.seen;
    AppLedger ledger = account.ledger;
    int reached = ledger.load().map(ledger::outputs).reduce(0, (all, more) -> all | more);
    for (int output = 0; output < seen.writes().size() && reached != 0; output++) {
      if ((reached & 1 << output) == 0) {
        String topic = seen.writes().get(output);
        warn(
            "app-output-unused",
            topic,
            "No result appeared in " + topic + ", so it was not tested.",
            null);
      }
    }
    long dead = account.deadLetters();
    if (dead > 0) {
      warn(
          "dead-letters",
          String.valueOf(seen.deadLetters()),
          "The application gave up on %s. They are in %s, and are not lost."
              .formatted(Words.count(dead, "message"), seen.deadLetters()),
          null);
    }
    long skipped =
        ledger
            .firstProbes()
            .filter(it -> ledger.has(it, Mark.ACKNOWLEDGED) && !ledger.has(it, Mark.SEEN))
            .count();
    if (skipped > 0 && account.dropped.isEmpty() && account.undecided.isEmpty()) {
      inform(
          "app-skipped-at-start",
          "Of the messages that were sent while the application started, %s had no result. They are not counted."
              .formatted(Words.count(skipped)));
    }
    if (seen.listings() != null) {
      inform(
          "results-polled",
          "End-to-end latency includes up to %s between two runs of the command of --app-results."
              .formatted(Words.length(seen.listings().longestRoundMs())));
    }
    aboutItsRate();
  }

  private void aboutItsRate() {
    Throughput rates = Rates.of(account.run, account.count(Mark.ACKNOWLEDGED));
    Double sent = rates.sentPerSecond();
    Double done = rates.receivedPerSecond();
    if (account.run.plan().mode() == Mode.BENCH
        && account.run.plan().ratePerSecond() != null
        && sent != null
        && done != null
        && done < KEPT_UP * sent) {
      warn(
          "app-fell-behind",
          "load",
          "The application did not keep up: it did %s of the %s that it was sent."
              .formatted(Words.rate(done), Words.rate(sent)),
          "Lower --rate, or find its limit with 'mqlab stress'.");
    }
  }

  private void inform(String rule, String evidence) {
    findings.add(new Finding(rule, INFO, "application", evidence, null));
  }

  private void warn(String rule, String subject, String evidence, @Nullable String remedy) {
    findings.add(new Finding(rule, WARNING, subject, evidence, remedy));
  }
}
