package io.mqlab.lab.fault;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import java.util.List;
import java.util.function.Function;

/** A client dies with no commit, acknowledgement or clean close; the undo starts another. */
final class KillClient extends Fault {
  static final Fault CONSUMER = new KillClient("consumer", Need.KILL_CONSUMER, RunHooks::consumers);
  static final Fault PRODUCER = new KillClient("producer", Need.KILL_PRODUCER, RunHooks::producers);

  private final String role;
  private final Function<RunHooks, ClientTargets> clients;

  private KillClient(String role, Need need, Function<RunHooks, ClientTargets> clients) {
    super(
        new FaultKind("kill-" + role, "A " + role + " dies in the middle of its work.", need)
            .withTraits(Trait.CHOOSES_TARGET),
        all -> all.anyOf(clients.apply(all.run()).atWork().stream().map(String::valueOf).toList()));
    this.role = role;
    this.clients = clients;
  }

  @Override
  void inject(Injection injection) {
    ClientTargets targets = clients.apply(injection.nemesis.run);
    int index = Integer.parseInt(injection.victims.get(0));
    String client = role + " " + (index + 1);
    injection.onUndo(() -> targets.replace(index));
    injection.begin(List.of());
    if (targets.kill(index)) {
      injection.done(List.of(), client + " was killed");
    } else {
      injection.doubt(client + " did not die");
    }
  }
}
