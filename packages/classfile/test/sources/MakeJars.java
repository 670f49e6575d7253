import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes archives in which each class file is its own name, twenty times. */
public class MakeJars {
    public static void main(String[] args) throws Exception {
        write(args[0] + "/small.jar", 0);
        write(args[0] + "/zip64.jar", 66_000);
    }

    static void write(String path, int fillers) throws Exception {
        try (var zip = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(path)))) {
            zip.setComment("PK\5\6 a comment that looks like the end record");
            for (int i = 0; i < fillers; i++) add(zip, "f" + i, ZipEntry.STORED);
            add(zip, "a/Deflated", ZipEntry.DEFLATED);
            add(zip, "a/Stor\u00e9d", ZipEntry.STORED);
            zip.putNextEntry(new ZipEntry("Empty.class"));
        }
    }

    static void add(ZipOutputStream zip, String name, int method) throws Exception {
        byte[] bytes = name.repeat(20).getBytes("UTF-8");
        var crc = new CRC32();
        crc.update(bytes);
        var entry = new ZipEntry(name + ".class");
        entry.setMethod(method);
        entry.setSize(bytes.length);
        entry.setCrc(crc.getValue());
        zip.putNextEntry(entry);
        zip.write(bytes);
    }
}
