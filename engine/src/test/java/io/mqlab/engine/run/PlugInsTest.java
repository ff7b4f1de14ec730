package io.mqlab.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Broker;
import io.mqlab.engine.PlugIns;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a plug-in's code may run. */
class PlugInsTest {
  @TempDir Path folder;

  @Test
  void aFileRunsOnlyAJarThatTheUserHasNamedAndThatHasNotChangedSince() throws IOException {
    Path jar = jar("example.Missing");
    ScenarioDraft fromFile = file("target: mine|plugin: mine.jar");
    String loading = "cannot load the plug-in";
    String refusal = "name it with --plugin";

    assertThatThrownBy(() -> check(fromFile)).hasMessageContaining(refusal);
    assertThatThrownBy(
            () -> check(fromFile.with(Option.PLUGIN, new OptionValue(jar.toString(), "--plugin"))))
        .hasMessageContaining(loading);
    assertThatThrownBy(() -> check(fromFile)).hasMessageContaining(loading);
    jar("example.Other");
    assertThatThrownBy(() -> check(fromFile)).hasMessageContaining(refusal);
  }

  @Test
  void aFileThatIsNoPlugInIsRefusedWithTheCause() throws IOException {
    Map<Path, String> complaints =
        Map.of(
            folder.resolve("absent.jar"),
            "there is no such file",
            folder,
            "it is not a file",
            Files.writeString(folder.resolve("text.jar"), "text"),
            "is not a jar",
            jar("# none"),
            "is no plug-in");
    ScenarioDraft draft = file("target: mine");

    complaints.forEach(
        (jar, complaint) ->
            assertThatThrownBy(
                    () ->
                        check(
                            draft.with(Option.PLUGIN, new OptionValue(jar.toString(), "--plugin"))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(complaint));
  }

  private Path jar(String provider) throws IOException {
    Path file = folder.resolve("mine.jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + Broker.class.getName()));
      jar.write(provider.getBytes(UTF_8));
    }
    return file;
  }

  private ScenarioDraft file(String lines) throws IOException {
    String text = ("mode: verify|" + lines).replace('|', '\n');
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  private void check(ScenarioDraft draft) {
    Map<String, String> environment = Map.of("MQLAB_CACHE", folder.resolve("cache").toString());
    Consent.require(draft, environment);
    Resolver.resolve(draft, environment, PlugIns::serving);
  }
}
