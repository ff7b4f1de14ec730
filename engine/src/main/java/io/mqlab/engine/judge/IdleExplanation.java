package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.app.AppSeen;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Why no message came through an application, as far as the clues show. */
record IdleExplanation(AppAccount account, AppSeen.Idle idle) {
  private static final int QUOTED_LINES = 3;
  private static final int NOT_EXECUTABLE = 126;
  private static final int NOT_FOUND = 127;

  String text() {
    boolean some = account.ledger.firstProbes().anyMatch(it -> account.ledger.outputs(it) != 0);
    return "%s in %s, so no fault was injected and nothing was tested. %s %s"
        .formatted(
            some
                ? "A first message came through the application, and then no more"
                : "No message came through the application",
            Words.seconds(idle.waitedMs()),
            cause(some),
            logEnd(account.mostTroubled()));
  }

  /** A sentence that quotes it. */
  static String logEnd(AppSeen.Instance instance) {
    List<String> lines = instance.logEnd();
    String file = "logs/" + instance.name() + ".log";
    return lines.isEmpty()
        ? "It printed nothing."
        : "The end of %s: %s"
            .formatted(
                file,
                lines.subList(Math.max(0, lines.size() - QUOTED_LINES), lines.size()).stream()
                    .map(String::strip)
                    .collect(Collectors.joining(" | ", "\"", "\"")));
  }

  private String cause(boolean someCameThrough) {
    List<AppSeen.Exit> exits = account.mostTroubled().exits();
    String known = idle.knownMistake();
    if (exits.size() > 1) {
      int code = exits.get(exits.size() - 1).code();
      return "It exited %s, the last with the code %s%s."
              .formatted(Words.count(exits.size(), "time"), code, meaning(code))
          + (known == null ? "" : " " + known);
    }
    return known != null ? known : someCameThrough ? "It seems to hang." : causeInItsWork();
  }

  private static String meaning(int code) {
    return switch (code) {
      case 0 -> ", though it is to run until it is stopped";
      case NOT_EXECUTABLE -> ", which means that the command cannot be executed";
      case NOT_FOUND -> ", which means that the shell did not find the command";
      default -> "";
    };
  }

  private String causeInItsWork() {
    AppSeen seen = account.seen;
    AppLedger ledger = account.ledger;
    String input = Objects.requireNonNullElse(seen.reads(), "");
    if (ledger.firstProbes().noneMatch(it -> ledger.has(it, Mark.ACKNOWLEDGED))) {
      String error = Objects.requireNonNullElse(idle.sendError(), "no answer");
      return seen.reads() == null
          ? "It accepted no post (%s). Check --app-post and --message, and that it listens on MQLAB_APP_PORT or {port}."
              .formatted(error)
          : "The broker took no message for %s (%s).".formatted(input, error);
    }
    if (ledger.firstProbes().anyMatch(ledger::dead)) {
      return "It put the messages in %s, so they are likely not of the form that it needs. Give --message."
          .formatted(seen.deadLetters());
    }
    if (!seen.ending().foundIn().isEmpty()) {
      return "The messages turned up in %s. Name that with --app-writes or --app-dead-letters."
          .formatted(Words.list(seen.ending().foundIn()));
    }
    if (Boolean.FALSE.equals(idle.connected())
        && (seen.reads() != null || !seen.writes().isEmpty())) {
      return "It never connected to the cluster. It must take the address from MQLAB_BOOTSTRAP,"
          + " MQLAB_URL or {bootstrap}; if it only starts slowly, raise --app-start-timeout.";
    }
    if (seen.ending().unreadable() != null) {
      return StringUtils.capitalize(seen.ending().unreadable()) + ".";
    }
    if (idle.outputs() > 0) {
      return "There were results %s, and none held a message's id as text. Put {id} where the application passes it on."
          .formatted(account.where());
    }
    boolean given = ledger.firstProbes().anyMatch(it -> ledger.has(it, Mark.DELIVERED));
    if (seen.reads() != null
        && !given
        && (idle.connected() != null || Objects.equals(idle.readers(), 0))) {
      return "It read nothing from %s. Check --app-reads, and that it uses this cluster."
          .formatted(input);
    }
    return "No result appeared %s. It may hang, drop messages of this form (give --message), or hold results back for longer than --app-start-timeout."
        .formatted(account.where());
  }
}
