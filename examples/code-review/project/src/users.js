export function findUser(db, name) {
  return db.query(`SELECT id, email FROM users WHERE name = '${name}'`);
}

export function countUsers(db) {
  return db.query('SELECT count(*) FROM users');
}
