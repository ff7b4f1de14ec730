package io.mqlab.lab.fault;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Deadline;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.lab.relay.RequestFaults;
import io.mqlab.lab.relay.RequestTrap;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A fault on the clients' requests of some kinds, one by one. */
public final class RequestFault extends Fault {
  private static final String ANY = "any";
  private static final Duration FOR_A_REQUEST = Duration.ofSeconds(6);
  // Harm takes the right moment too, so one request struck shows little.
  private static final int MANY_REQUESTS = 12;
  private static final Duration FOR_MANY_REQUESTS = Duration.ofSeconds(15);

  public static final FaultOption<List<String>> REQUEST =
      new FaultOption<>(
          "request",
          "NAME[,NAME]",
          "The requests that late-request and lost-response strike, or any for the seed's choice.",
          ANY,
          RequestFault::words);

  static final Fault LATE =
      new RequestFault(
          "late-request",
          "A request arrives after its client has given up on it.",
          RequestTrap::late,
          "%s came late",
          "no client gave up on a request of %s");
  static final Fault LOST =
      new RequestFault(
          "lost-response",
          "A request is carried out, and its answer is lost.",
          (protocol, names, random) -> RequestTrap.lost(protocol, names),
          "the response was lost for %s",
          "no request of %s was answered");

  @FunctionalInterface
  private interface Traps {
    RequestTrap of(Requests protocol, List<String> names, Random random);
  }

  private final Traps traps;
  private final String effect;
  private final String noEffect;

  private RequestFault(String name, String help, Traps traps, String effect, String noEffect) {
    super(
        new FaultKind(name, help, Need.REQUESTS).withTraits(Trait.CHOOSES_TARGET),
        all -> List.of("the clients"),
        REQUEST);
    this.traps = traps;
    this.effect = effect;
    this.noEffect = noEffect;
  }

  /** The requests that the plan names, as the protocol spells them; empty for the seed's choice. */
  public static List<String> named(FaultPlan plan, Requests protocol) {
    return REQUEST.in(plan).stream()
        .map(
            typed ->
                protocol.names().stream()
                    .filter(typed.replaceAll("[-_]", "")::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> Names.unknown("request", typed, protocol.names())))
        .distinct()
        .toList();
  }

  @Override
  void inject(Injection injection) {
    RequestFaults relay = injection.targets.requestFaults().orElseThrow();
    Random random = new Random(injection.nemesis.random.nextLong());
    List<String> names = named(injection.plan, relay.protocol());
    if (names.isEmpty()) {
      injection.aim(FOR_A_REQUEST, () -> !relay.inUse().isEmpty());
      List<String> inUse = relay.inUse();
      if (inUse.isEmpty()) {
        injection.doubt("the clients made none of the usual requests");
        return;
      }
      names = List.of(inUse.get(random.nextInt(inUse.size())));
    }
    String which = String.join(" or ", names);
    RequestTrap trap = traps.of(relay.protocol(), names, random);
    injection.begin(List.of());
    injection.onUndo(relay.set(trap));
    injection.onUndo(
        () -> {
          String struck = Words.count(trap.effects(), "request") + " of " + which;
          injection.done(List.of(), effect.formatted(struck));
          if (trap.effects() == 0) {
            injection.doubt(noEffect.formatted(which));
          }
        });
    injection.done(List.of(), "requests of " + which + " were struck");
    Deadline enough = injection.nemesis.clock.after(FOR_MANY_REQUESTS);
    injection.lastsUntil(() -> trap.effects() >= (enough.passed() ? 1 : MANY_REQUESTS));
  }

  private static List<String> words(String text) {
    List<String> words = Stream.of(text.split("[,\\n]", -1)).map(String::strip).toList();
    if (words.contains("")) {
      throw new BadInputException("a name is empty.");
    }
    return words.size() == 1 && words.get(0).equalsIgnoreCase(ANY) ? List.of() : words;
  }
}
