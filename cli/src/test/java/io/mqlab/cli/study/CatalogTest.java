package io.mqlab.cli.study;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.ChildMain;
import io.mqlab.engine.PlugIns;
import io.mqlab.engine.run.Runner;
import io.mqlab.store.scenario.CatalogEntry;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.catalog.CatalogRunner;
import io.mqlab.study.stress.Stress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CatalogTest {
  private static final Runner RUNNER =
      new Runner(Map.of(), ChildMain.class, Stress::search, event -> {}, () -> false);

  @TempDir Path folder;

  static List<CatalogEntry> entries() {
    return CatalogEntry.of(PlugIns.all());
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("entries")
  void anEntryIsAnOrdinaryScenarioFileAndItsFixChangesIt(CatalogEntry entry) throws IOException {
    ScenarioDraft saved =
        ScenarioFile.read(Files.writeString(folder.resolve("mine.yaml"), entry.text()))
            .with(Option.SEED, "1");

    CatalogRunner.validate(List.of(entry), ScenarioDraft.EMPTY, RUNNER);
    assertThat(RUNNER.resolve(saved).scenario().name()).isEqualTo(entry.name());
    assertThat(ScenarioFile.toYaml(saved.overriddenBy(entry.fix())))
        .isNotEqualTo(ScenarioFile.toYaml(saved));
  }
}
