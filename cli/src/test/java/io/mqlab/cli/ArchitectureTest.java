package io.mqlab.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Session;
import io.mqlab.check.Verdict;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The module rules of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.mqlab");

  @Test
  void modulesDependOnlyDownwards() {
    var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module :
        List.of(
            "check", "api", "ability", "result", "store", "lab", "engine", "study", "report",
            "cli")) {
      layers = layers.layer(module).definedBy("io.mqlab." + module + "..");
    }
    layers
        .whereLayer("check")
        .mayNotAccessAnyLayer()
        .whereLayer("api")
        .mayOnlyAccessLayers("check")
        .whereLayer("ability")
        .mayOnlyAccessLayers("api", "check")
        .whereLayer("result")
        .mayOnlyAccessLayers("ability", "api", "check")
        .whereLayer("store")
        .mayOnlyAccessLayers("lab", "result", "ability", "api", "check")
        .whereLayer("lab")
        .mayOnlyAccessLayers("result", "ability", "api", "check")
        .whereLayer("engine")
        .mayOnlyAccessLayers("lab", "store", "result", "ability", "api", "check")
        .whereLayer("study")
        .mayOnlyAccessLayers("engine", "store", "result", "ability", "api", "check")
        .whereLayer("report")
        .mayOnlyAccessLayers("store", "result", "ability", "api", "check")
        .check(CLASSES);
  }

  @Test
  void theStoreKnowsOfTheLabOnlyItsFaults() {
    noClasses()
        .that()
        .resideInAPackage("io.mqlab.store..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.mqlab.lab..").and(resideOutsideOfPackages("io.mqlab.lab.fault")))
        .check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "kafka, org.apache.kafka",
    "rabbitmq, com.rabbitmq",
    "rocketmq, org.apache.rocketmq",
    "etcd, io.etcd"
  })
  void aPlugInKnowsOnlyTheApiAndNoOtherModuleKnowsIt(String broker, String client) {
    String plugIn = "io.mqlab." + broker + "..";
    noClasses()
        .that()
        .resideOutsideOfPackages(plugIn, "io.mqlab.cli." + broker + "tools..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(plugIn, client + "..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideInAPackage(plugIn)
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.mqlab..")
                .and(
                    resideOutsideOfPackages(
                        plugIn, "io.mqlab.ability..", "io.mqlab.api..", "io.mqlab.check..")))
        .check(CLASSES);
  }

  @Test
  void theJudgeHasNoClockFileOrBroker() {
    noClasses()
        .that()
        .resideInAPackage("io.mqlab.engine.judge..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "java.io..",
                    "java.nio..",
                    "io.mqlab.lab..",
                    "io.mqlab.store..",
                    "io.mqlab.engine",
                    "io.mqlab.engine.run..",
                    "io.mqlab.engine.cluster..",
                    "io.mqlab.engine.workload..")
                .or(
                    belongToAnyOf(
                        Clock.class, Thread.class, Runtime.class, Session.class, Broker.class)))
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CLASSES);
  }

  @Test
  void theEnginesPackagesFormNoCycle() {
    slices().matching("io.mqlab.engine.(*)..").should().beFreeOfCycles().check(CLASSES);
    noClasses()
        .that()
        .resideInAPackage("io.mqlab.engine")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.mqlab.engine.*..")
        .check(CLASSES);
  }

  @Test
  void whatRecordsKnowsNoVerdict() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.mqlab.engine.cluster..", "io.mqlab.engine.workload..", "io.mqlab.engine.record..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.mqlab.engine.judge..").or(belongToAnyOf(Verdict.class)))
        .check(CLASSES);
  }

  @Test
  void onlyTheCommandLinePrintsOrExits() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.mqlab.cli..")
        // The main class of a server's process, which mqlab's own never runs.
        .and()
        .doNotHaveFullyQualifiedName("io.mqlab.rocketmq.deploy.BrokerLauncher")
        .should(ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "halt", int.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheLabBuildsProcesses() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.mqlab.lab..")
        .should()
        .callConstructor(ProcessBuilder.class, List.class)
        .orShould()
        .callConstructor(ProcessBuilder.class, String[].class)
        .check(CLASSES);
  }
}
