package io.mqlab.engine.record.app;

import io.mqlab.store.run.RunFolder;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** An {@link AppLedger} in a run's folder. */
public final class AppFiles {
  private AppFiles() {}

  /** If messages are missing, it also lists them for the user. */
  public static void write(AppLedger ledger, MessageIds ids, RunFolder folder) {
    Path file = folder.appLedger();
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(file))))) {
      ledger.writeTo(out);
    } catch (IOException e) {
      throw RunFolder.unwritable(file, e);
    }
    int[] missing = ledger.missing();
    if (missing.length > 0) {
      list(missing, ledger, ids, folder.missing());
    }
  }

  public static AppLedger read(RunFolder folder) {
    Path file = folder.appLedger();
    try (InputStream zipped = Files.newInputStream(file);
        DataInputStream in =
            new DataInputStream(new BufferedInputStream(new GZIPInputStream(zipped)))) {
      AppLedger ledger = AppLedger.read(in);
      // The checksum comes last.
      if (in.read() >= 0) {
        throw new IOException("it holds more than its messages");
      }
      return ledger;
    } catch (IOException e) {
      throw RunFolder.unreadable(file, e);
    }
  }

  private static void list(int[] missing, AppLedger ledger, MessageIds ids, Path file) {
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write("id,partition,offset,acknowledged_ms\n");
      for (int message : missing) {
        long offset = ledger.offset(message);
        String place = offset < 0 ? "," : ledger.lane(message) + "," + offset;
        out.write(ids.of(message) + "," + place + "," + ledger.acknowledgedMs(message) + "\n");
      }
    } catch (IOException e) {
      throw RunFolder.unwritable(file, e);
    }
  }
}
