package io.mqlab.engine.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Io;
import io.mqlab.lab.ScratchFolder;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioBundle;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.IOFunction;

/** A worker's end of a {@link WorkerJob}: it unpacks the scenario, and packs the results. */
public final class WorkerFiles implements AutoCloseable {
  /** In a pod's working folder: the results, once they are whole. */
  public static final String RESULTS_FILE = "results.zip";

  /** In a pod's working folder: if it is there, the load is to end. */
  public static final String STOP_FILE = "stop";

  /** How long a pod waits for its results to be fetched. */
  public static final Duration KEEPING_TIME = Duration.ofMinutes(25);

  /** What starts a printed line that holds part of the results, in Base64. */
  static final String RESULTS_LINE = "mqlab-results ";

  /** What starts the line in which mqlab says why it could not run. */
  static final String COMPLAINT = "mqlab: ";

  private static final int BYTES_IN_A_LINE = 3 << 14;

  private final ScratchFolder scratch;
  private final Path files;
  private final ScenarioDraft draft;
  private final Map<String, String> environment;

  /**
   * The files go to a private folder, which closing removes: in {@code place}, or else the cache.
   */
  public WorkerFiles(String bundleLine, Optional<Path> place, Map<String, String> own) {
    ScenarioBundle bundle;
    try {
      bundle = Json.parse(bundleLine, ScenarioBundle.class);
    } catch (JsonProcessingException quotesTheSecrets) {
      throw new BadInputException(
          "--parcel: this is not what this release of mqlab sends its workers.");
    }
    this.scratch = ScratchFolder.createIn(place.orElseGet(() -> Cache.from(own).folder("data")));
    this.files = scratch.path().toAbsolutePath().resolve("files");
    this.draft =
        bundle.unpackInto(files).with(Option.OUT, scratch.path().resolve("run").toString());
    this.environment = new HashMap<>(own);
    environment.putAll(bundle.environment());
  }

  public ScenarioDraft draft() {
    return draft;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public void print(RunFolder folder, PrintWriter out) {
    Path archive = pack(folder, scratch.path().resolve(RESULTS_FILE));
    try (InputStream in = Files.newInputStream(archive)) {
      for (byte[] part = in.readNBytes(BYTES_IN_A_LINE);
          part.length > 0;
          part = in.readNBytes(BYTES_IN_A_LINE)) {
        out.println(RESULTS_LINE + Base64.getEncoder().encodeToString(part));
      }
    } catch (IOException e) {
      throw Io.failure("read " + archive, e);
    }
  }

  /** Writes a zip archive, whole or not at all. Paths in it are as the user gave them. */
  public Path pack(RunFolder folder, Path archive) {
    Path partial = archive.resolveSibling(archive.getFileName() + ".partial");
    try {
      try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(partial));
          Stream<Path> members = Files.list(folder.path())) {
        for (Path member : members.filter(Files::isRegularFile).toList()) {
          zip.putNextEntry(new ZipEntry(member.getFileName().toString()));
          if (List.of(folder.scenario(), folder.shard(), folder.result()).contains(member)) {
            zip.write(Files.readString(member).replace(files.toString(), "").getBytes(UTF_8));
          } else {
            Files.copy(member, zip);
          }
        }
      }
      return Files.move(partial, archive, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Io.failure("write " + archive, e);
    }
  }

  /** The control process's end. It refuses an archive that is cut short or altered. */
  static RunFolder unpack(Path archive, Path place) throws IOException {
    Files.createDirectories(place);
    read(
        archive, name -> Files.newOutputStream(place.resolve(name), StandardOpenOption.CREATE_NEW));
    return new RunFolder(place);
  }

  /** Throws what {@link #unpack} would, and writes nothing. */
  static void check(Path archive) throws IOException {
    read(archive, name -> OutputStream.nullOutputStream());
  }

  private static void read(Path archive, IOFunction<String, OutputStream> into) throws IOException {
    try (ZipFile zip = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.getName().matches("\\w[\\w.-]*")) {
          throw new IOException("it holds a file that no shard makes");
        }
        try (CheckedInputStream in =
                new CheckedInputStream(zip.getInputStream(entry), new CRC32());
            OutputStream out = into.apply(entry.getName())) {
          in.transferTo(out);
          if (in.getChecksum().getValue() != entry.getCrc()) {
            throw new IOException(entry.getName() + " has a wrong checksum");
          }
        }
      }
    }
  }

  @Override
  public void close() {
    scratch.close();
  }
}
