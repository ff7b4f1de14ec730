package io.mqlab.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.run.UpResult;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Path;

/** An {@code mqlab up --json} that has printed its line. */
record Held(Mqlab.Running running, JsonObject line) implements AutoCloseable {
  static Held await(Mqlab.Running running) {
    running.awaitProgress(" is up at ");
    return new Held(running, JsonParser.parseString(Mqlab.read(running.out())).getAsJsonObject());
  }

  String get(String field) {
    return line.get(field).getAsString();
  }

  /** For mqlab or another client, with the cluster's variables. */
  Mqlab client() {
    Mqlab client = new Mqlab(running.folder());
    line.getAsJsonObject("environment")
        .asMap()
        .forEach((name, value) -> client.with(name, value.getAsString()));
    return client;
  }

  /** What a fault that must succeed says. */
  String fault(String step) {
    return client().run("fault " + step).exits(0).out();
  }

  /** Strikes the leader, and returns its number. */
  int strikeLeader(String step, String topic) {
    String said = fault(step);
    assertThat(said).contains("those of '" + topic + "'");
    return Integer.parseInt(said.replaceFirst("(?s).*?: n(\\d) was .*", "$1"));
  }

  void heal() {
    assertThat(fault("heal")).contains("The cluster is whole.");
  }

  /** Sends SIGTERM, and reads the result. */
  UpResult stop() {
    running.process().destroy();
    assertThat(running.await().exits(0).out()).hasLineCount(1);
    return new RunFolder(Path.of(get("folder"))).read(UpResult.class);
  }

  @Override
  public void close() {
    running.process().destroyForcibly();
  }
}
