package io.mqlab.study.doctor;

import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.doctor.ResourceRules;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.result.study.WatchEvent;
import io.mqlab.result.study.WatchEvent.Kind;
import io.mqlab.result.study.WatchState;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Diagnoses a cluster in rounds until it is stopped. Each round connects afresh, and so sees new
 * topics and brokers. The folder holds the latest.
 */
public final class DoctorWatch {
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(2);

  /** Where a watch tells what it sees. */
  public record Listeners(
      Consumer<WatchEvent> events,
      Consumer<Map<String, Double>> gauges,
      Consumer<WatchState> states) {}

  private final DoctorRun run;
  private final Clock clock;
  private final BooleanSupplier stopped;
  private final Listeners listeners;
  private final StandingFindings findings = new StandingFindings();
  private final Map<String, Boolean> rules = new TreeMap<>();
  private final Set<String> rulesWithGaps = new HashSet<>();
  private Optional<Visit> latest = Optional.empty();
  private @Nullable Kind reach;
  private String whyAway = "it was stopped before the first round had ended.";

  public DoctorWatch(DoctorRun run, Clock clock, BooleanSupplier stopped, Listeners listeners) {
    this.run = run;
    this.clock = clock;
    this.stopped = stopped;
    this.listeners = listeners;
  }

  public RunFolder perform() {
    return run.inFolder(
        folder -> {
          while (!stopped.getAsBoolean()) {
            round(folder);
          }
          if (!Files.exists(folder.result())) {
            throw new CannotRunException(whyAway);
          }
        });
  }

  private void round(RunFolder folder) {
    rules.replaceAll((rule, checked) -> false);
    Visit visit;
    try {
      visit = run.visit(listeners.gauges());
    } catch (CannotRunException e) {
      listeners.gauges().accept(Map.of());
      away(run.scrub(String.valueOf(e.getMessage())));
      String stale = "The cluster is away, and this is from before.";
      latest.ifPresent(it -> run.save(folder, it.doubted(Optional.of(stale))));
      clock.after(BETWEEN_ATTEMPTS).await(stopped);
      return;
    }
    // A round that was cut short says less than the one before it.
    if (stopped.getAsBoolean() && visit.doubt().isPresent() && latest.isPresent()) {
      return;
    }
    latest = Optional.of(visit);
    DoctorResult result = run.save(folder, visit);
    result.checked().forEach(rule -> rules.put(rule, true));
    result.notChecked().stream().map(NotChecked::rule).forEach(rule -> rules.put(rule, false));
    if (visit.doubt().isEmpty()) {
      changeTo(
          Kind.SEEN,
          "The latest round, with the files that commands name, is in " + folder.path() + ".");
      tellOfGaps(result.notChecked());
    }
    findings.add(
        result.findings(),
        result.checked(),
        Stream.concat(result.notChecked().stream(), unreadNodes(visit)).toList(),
        it -> tell(Kind.FOUND, it, null),
        it -> tell(Kind.CLEARED, it, null));
    if (visit.doubt().isEmpty()) {
      listeners.states().accept(new WatchState(true, findings.all(), Map.copyOf(rules)));
    } else if (!stopped.getAsBoolean()) {
      away(
          visit.doubt().get()
              + result.notChecked().stream().findFirst().map(it -> " " + it.reason()).orElse(""));
    }
  }

  /** A node that has died gives no reading, and its disk is no emptier for that. */
  private Stream<NotChecked> unreadNodes(Visit visit) {
    Set<String> resourceRules =
        ResourceRules.ALL.stream().map(Rule::name).collect(Collectors.toSet());
    Set<String> read =
        visit.samples().stream()
            .flatMap(it -> it.gauges().keySet().stream())
            .collect(Collectors.toSet());
    return findings.all().stream()
        .filter(it -> resourceRules.contains(it.rule()))
        .filter(
            it ->
                ResourceRules.GAUGES.stream()
                    .noneMatch(gauge -> read.contains(gauge.of(it.subject()))))
        .map(
            it ->
                new NotChecked(
                    it.rule(),
                    NotChecked.leavingOut("A node gave no readings.", List.of(it.subject()))));
  }

  /**
   * Silence must not read as all clear. Each rule's first gap is told, and the metrics have the
   * rest.
   */
  private void tellOfGaps(List<NotChecked> gaps) {
    gaps.stream()
        .filter(it -> rulesWithGaps.add(it.rule()))
        .collect(
            Collectors.groupingBy(
                NotChecked::reason,
                LinkedHashMap::new,
                Collectors.mapping(NotChecked::rule, Collectors.toList())))
        .forEach((reason, names) -> tell(Kind.UNCHECKED, null, Words.list(names) + ": " + reason));
  }

  private void away(String why) {
    whyAway = why;
    changeTo(Kind.AWAY, why);
    listeners.states().accept(new WatchState(false, findings.all(), Map.copyOf(rules)));
  }

  private void changeTo(Kind now, @Nullable String reason) {
    if (reach != now) {
      reach = now;
      tell(now, null, reason);
    }
  }

  private void tell(Kind kind, @Nullable Finding finding, @Nullable String reason) {
    String at = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    listeners.events().accept(new WatchEvent(at, kind, finding, reason));
  }
}
