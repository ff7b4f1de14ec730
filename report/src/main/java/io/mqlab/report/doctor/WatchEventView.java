package io.mqlab.report.doctor;

import io.mqlab.api.broker.Finding;
import io.mqlab.report.Phrases;
import io.mqlab.report.Summary;
import io.mqlab.result.study.WatchEvent;
import java.util.Objects;
import java.util.Optional;

/** What {@code doctor --watch} prints when something changes. */
public final class WatchEventView {
  private WatchEventView() {}

  public static Summary of(WatchEvent event) {
    Summary out = new Summary();
    String at = Phrases.moment(event.at()) + "  ";
    switch (event.event()) {
      case FOUND -> {
        Finding found = Objects.requireNonNull(event.finding());
        DoctorView.describe(found, at, out);
        Optional.ofNullable(found.command()).ifPresent(out::command);
      }
      case CLEARED -> {
        Finding gone = Objects.requireNonNull(event.finding());
        out.row("Cleared", at + gone.rule() + ": " + gone.subject());
      }
      case AWAY -> out.row("Away", at + "Nothing is known of the cluster: " + event.reason());
      case SEEN -> out.row("Watching", at + "The cluster answers. " + event.reason());
      case UNCHECKED -> out.row("Unchecked", at + event.reason());
    }
    return out;
  }
}
