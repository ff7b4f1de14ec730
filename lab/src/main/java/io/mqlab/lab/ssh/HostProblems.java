package io.mqlab.lab.ssh;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.scenario.SshHost;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gathers what is wrong with every host, so that the user hears of it all at once. */
public final class HostProblems {
  private final Map<String, List<String>> byHost = new LinkedHashMap<>();

  public HostProblems(List<SshHost> hosts) {
    hosts.forEach(host -> byHost.put(host.toString(), new CopyOnWriteArrayList<>()));
  }

  public void add(SshHost host, String sentence) {
    Objects.requireNonNull(byHost.get(host.toString())).add(sentence);
  }

  /** Does a step for one host, and keeps its failure. */
  public void attempt(SshHost host, Runnable step) {
    try {
      step.run();
    } catch (CannotRunException e) {
      add(host, String.valueOf(e.getMessage()));
    }
  }

  public void refuseIfAny() {
    List<String> lines = new ArrayList<>();
    byHost.forEach(
        (host, sentences) -> sentences.forEach(it -> lines.add("  " + host + ": " + it)));
    if (!lines.isEmpty()) {
      throw new CannotRunException("the hosts are not ready.\n" + String.join("\n", lines));
    }
  }
}
