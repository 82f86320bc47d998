"""Acceptance probe: SQLAlchemy's reflection and ORM, over psycopg2."""
from decimal import Decimal

import sqlalchemy as sa
from sqlalchemy import orm
from sqlalchemy.dialects import postgresql

from harness import check, main, same

Base = orm.declarative_base()


class Customer(Base):
    __tablename__ = "customer"
    __table_args__ = {"comment": "who buys"}
    id = sa.Column(sa.Integer, primary_key=True)
    name = sa.Column(sa.String(20), nullable=False, unique=True)
    tier = sa.Column(sa.Enum("plain", "gold", name="tier"), server_default="plain")
    tags = sa.Column(postgresql.ARRAY(sa.Text))
    profile = sa.Column(postgresql.JSONB)
    purchases = orm.relationship("Purchase", cascade="all, delete-orphan", order_by="Purchase.id")


class Purchase(Base):
    __tablename__ = "purchase"
    id = sa.Column(sa.BigInteger, sa.Identity(), primary_key=True)
    customer_id = sa.Column(sa.ForeignKey("customer.id"), index=True)
    amount = sa.Column(sa.Numeric(10, 2), sa.CheckConstraint("amount > 0", name="positive"))


def run(fn):
    engine = sa.create_engine("postgresql+psycopg2://", future=True)
    Base.metadata.drop_all(engine)
    Base.metadata.create_all(engine)
    fn(engine)


@check
def reflection(engine):
    found = sa.inspect(engine)
    same([(c["name"], c["type"].compile(engine.dialect), c["nullable"]) for c in found.get_columns("customer")],
         [("id", "INTEGER", False), ("name", "VARCHAR(20)", False), ("tier", "tier", True),
          ("tags", "TEXT[]", True), ("profile", "JSONB", True)])
    same(found.get_pk_constraint("customer")["constrained_columns"], ["id"])
    same([u["column_names"] for u in found.get_unique_constraints("customer")], [["name"]])
    same(found.get_table_comment("customer"), {"text": "who buys"})
    same([i["column_names"] for i in found.get_indexes("purchase")], [["customer_id"]])
    same([c["name"] for c in found.get_check_constraints("purchase")], ["positive"])
    metadata = sa.MetaData()
    metadata.reflect(engine)
    purchase, customer = metadata.tables["purchase"], metadata.tables["customer"]
    same(purchase.c.customer_id.references(customer.c.id), True)
    same((purchase.c.id.identity.start, customer.c.tier.type.enums), (1, ["plain", "gold"]))


@check
def unit_of_work(engine):
    with orm.Session(engine) as session:
        session.add(Customer(name="it's", tags=["a,b"], profile={"k": 1},
                             purchases=[Purchase(amount=1.5), Purchase(amount=2)]))
        session.commit()
        customer = (session.query(Customer).options(orm.joinedload(Customer.purchases))
                    .filter(Customer.profile["k"].as_integer() == 1).first())
        same((customer.name, customer.tier, customer.tags), ("it's", "plain", ["a,b"]))
        customer.purchases[0].amount = 5
        session.commit()
        same(session.query(sa.func.sum(Purchase.amount)).scalar(), Decimal("7.00"))
        session.delete(customer)
        session.commit()
        same(session.query(Purchase).count(), 0)


@check
def savepoints(engine):
    with orm.Session(engine) as session:
        session.add(Customer(name="twice"))
        code = None
        try:
            with session.begin_nested():
                session.add(Customer(name="twice"))
        except sa.exc.IntegrityError as error:
            code = error.orig.pgcode
        same((code, session.query(Customer).count()), ("23505", 1))


if __name__ == "__main__":
    main(run)
