// Uses the H2 database over JDBC: node h2.js H2.jar
import { createVm } from 'tazza';

const vm = await createVm({ classPath: process.argv[2] ?? '/usr/share/java/h2.jar' });
const DriverManager = await vm.loadClass('java.sql.DriverManager');
const connection = await DriverManager.getConnection('jdbc:h2:mem:menu');
const statement = await connection.createStatement();
await statement.execute('create table drinks (name varchar, millilitres int)');

const insert = await connection.prepareStatement('insert into drinks values (?, ?)');
for (const [name, millilitres] of Object.entries({ espresso: 25, cappuccino: 150, 'caffè latte': 250 })) {
  await insert.setString(1, name);
  await insert.setInt(2, millilitres);
  await insert.executeUpdate();
}

const rows = await statement.executeQuery('select * from drinks where millilitres > 100 order by name');
while (await rows.next()) console.log(`${await rows.getString('name')}: ${await rows.getInt(2)} ml`);
await connection.close();
await vm.dispose();
